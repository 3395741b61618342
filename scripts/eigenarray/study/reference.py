"""Generates the JSON schema and the reference page of the study file from the settings' models."""

import ast
import inspect
import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema

from eigenarray.analysis.registry import method_names, spec_of
from eigenarray.analysis.spec import Analysis
from eigenarray.core import yaml_files
from eigenarray.core.settings import Condition, Settings, Where
from eigenarray.io.spec import DatasetSettings
from eigenarray.preparation.spec import Step
from eigenarray.study.model import Study

INTRODUCTION = """\
# The study file

<!-- Generated from the settings' models by `make docs`. -->

A study is one YAML file. [`config/studies/`](../config/studies) has examples, and
[`config/study.schema.json`](../config/study.schema.json) lets an editor check one as you type.

A *selection* picks rows by their columns, and a row must meet every entry:
`{tissue: liver, batch: [A, B], age: {at_least: 18}}`. The columns `sample` and `gene` hold the ids.
"""
LIMITS = f"""\
A study file or a file of claims may have {yaml_files.MOST_BYTES:,} bytes, \
{yaml_files.MOST_VALUES:,} values and {yaml_files.MOST_DEPTH} levels of nesting,
with its aliases written out. The limits of each number are in the tables.
"""
BOUNDS = {"ge": "at least {:,}", "gt": "above {:,}", "le": "at most {:,}", "lt": "below {:,}"}
WORDS = {str: "text", int: "whole number", float: "number", bool: "true or false", Path: "path"}
STEPS = get_args(get_args(Step)[0])


def _meanings(model: type[BaseModel]) -> dict[str, str]:
    """The text under each setting in the source of the model, or of one that it extends."""
    meanings = {}
    for owner in reversed(model.__mro__):
        if issubclass(owner, Settings):
            (definition,) = ast.parse(inspect.getsource(owner)).body
            assert isinstance(definition, ast.ClassDef)
            for statement, following in pairwise(definition.body):
                match statement, following:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        meanings[name] = inspect.cleandoc(text)
    return meanings


class _SchemaWithMeanings(GenerateJsonSchema):
    def model_schema(self, schema: Any) -> dict[str, Any]:
        described = super().model_schema(schema)
        for name, meaning in _meanings(schema["cls"]).items():
            described["properties"][name]["description"] = meaning
        return described


def _bounds(fields: Iterable[Any]) -> str:
    """The limits on a value and on its length, in words."""
    rules = [rule for field in fields if isinstance(field, FieldInfo) for rule in field.metadata]
    limits = [
        words.format(getattr(rule, name))
        for name, words in BOUNDS.items()
        for rule in rules
        if hasattr(rule, name)
    ]
    text = "".join(f", {limit}" for limit in limits)
    lengths = [rule.max_length for rule in rules if hasattr(rule, "max_length")]
    return text + "".join(f" (no longer than {length})" for length in lengths)


def _kind(annotation: Any, nested: list[type[BaseModel]]) -> str:
    """A type in words. Models that it mentions are added to `nested`."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation == Where:
        return "selection"
    if origin is Annotated:
        return _kind(parts[0], nested) + _bounds(parts[1:])
    if origin is Literal:
        return ", ".join(f"`{part}`" for part in parts)
    if origin in (Union, UnionType):
        if parts == STEPS or issubclass(
            parts[0] if inspect.isclass(parts[0]) else object, Analysis
        ):
            return "[step](#steps)" if parts == STEPS else "[analysis](#analyses)"
        return " or ".join(_kind(part, nested) for part in parts if part is not type(None))
    if origin in (list, tuple, dict):
        shape = {list: "list of", tuple: "pair of", dict: "name:"}[origin]
        return f"{shape} {_kind(parts[-1], nested)}"
    if annotation in WORDS:
        return WORDS[annotation]
    nested.append(annotation)
    return f"[{_heading(annotation)}](#{_heading(annotation).replace(' ', '-')})"


def _heading(model: type[BaseModel]) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", " ", model.__name__).lower()


def _section(
    heading: str, model: type[BaseModel], nested: list[type[BaseModel]], skip: Any = ()
) -> Iterator[str]:
    yield f"{heading}\n\n{' '.join(str(model.__doc__).split())}\n"
    fields = {name: field for name, field in model.model_fields.items() if name not in skip}
    if fields:
        yield "| Setting | Takes | Default | Meaning |\n|---|---|---|---|"
    meanings = _meanings(model)
    for name, field in fields.items():
        plain = isinstance(field.default, str | int | float | list | tuple) and field.default != []
        default = f"`{json.dumps(field.default)}`".replace('"', "") if plain else ""
        meaning = " ".join(meanings[name].split())
        yield (
            f"| `{name}` | {_kind(field.annotation, nested)}{_bounds([field])} | "
            f"{'required' if field.is_required() else default} | {meaning} |"
        )
    yield ""


def reference_page() -> str:
    """Every setting, as Markdown."""
    # Its cohorts are datasets too, and are known only by name until it is built.
    DatasetSettings.model_rebuild()
    nested: list[type[BaseModel]] = [Condition]
    lines = [INTRODUCTION, LIMITS, *_section("## Top level", Study, nested)]
    lines += [
        "## Steps\n\nEach is a mapping with `step:` and its settings, as in `{step: clip, low: "
        "100}`.\n"
    ]
    for step in STEPS:
        (name,) = get_args(step.model_fields["step"].annotation)
        lines += _section(f"### `{name}`", step, nested, ["step"])
    lines += _section("## Analyses", Analysis, nested)
    for method in method_names():
        lines += _section(f"### `{method}`", spec_of(method), nested, Analysis.model_fields)
    lines.append("## Parts\n")
    for place, model in enumerate(nested):
        if model not in nested[:place]:
            # A part that extends an earlier one lists only what it adds.
            base = model.__mro__[1]
            skip = getattr(base, "model_fields", ()) if base in nested[:place] else ()
            lines += _section(f"### {_heading(model).capitalize()}", model, nested, skip)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def schema() -> str:
    """The models' schema, with the short forms that a study file allows for an analysis."""
    whole = Study.model_json_schema(schema_generator=_SchemaWithMeanings)
    analyses = whole["properties"]["analyses"]
    (full_form,) = analyses.pop("patternProperties").values()
    analyses["additionalProperties"] = {"anyOf": [*full_form["oneOf"], {"type": "null"}]}
    for option in full_form["oneOf"]:
        whole["$defs"][option["$ref"].rsplit("/")[-1]]["required"].remove("method")
    return json.dumps(whole, indent=1) + "\n"


def generated() -> dict[str, str]:
    """The content of each file that `make docs` writes from the settings."""
    return {"docs/study-file.md": reference_page(), "config/study.schema.json": schema()}


if __name__ == "__main__":
    for file, content in generated().items():
        Path(file).write_text(content, encoding="utf-8")
