import pytest

from eigenarray.analysis.registry import method_names, spec_of
from eigenarray.core.errors import InputError
from eigenarray.core.yaml_files import read_yaml
from eigenarray.study.model import study_of
from eigenarray.study.reference import reference_page
from helpers import ROOT

HEAD = "version: 1\nname: s\ndataset: {paper: golub}\n"


def as_written(file):
    return study_of(read_yaml(file), file, file.parent.joinpath)


def read(tmp_path, text):
    (tmp_path / "study.yaml").write_text(text)
    return as_written(tmp_path / "study.yaml")


@pytest.mark.parametrize(
    "path", sorted((ROOT / "config/studies").glob("*.yaml")), ids=lambda path: path.stem
)
def test_shipped_studies_are_named_after_their_files(path):
    assert as_written(path).name == path.stem


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "analyses: {cluster: {linkge: ward}}",
            "analyses.cluster.linkge: .* Did you mean 'linkage'",
        ),
        ("analyses: {tree: {method: clustr}}", "no method 'clustr'. Did you mean 'cluster'"),
        ("analyses: {som: {passes: many}}", "analyses.som.passes: .* not 'many'"),
        (
            "prepare: [{step: clip, lo: 1}]\nanalyses: {}",
            "prepare.1.clip.lo: .* Did you mean 'low'",
        ),
        ("design: {survival: {time: t, event: e, evnt: e}}\nanalyses: {}", "Did you mean 'event'"),
        (
            "design: {group: g}\nprepare: [{step: remove_block, column: b}]\n"
            "analyses: {projection: {technique: lda}}",
            "remove_block would bias",
        ),
        (
            "design: {group: g}\n"
            "analyses: {harvest: , gene_sets: {column: c, lists_from: [harvest]}}",
            "no background",
        ),
        ("analyses: {classify: }", "needs design.group"),
        ("analyses:\n  qc:\n  qc:", "line 6: 'qc' is given twice"),
        ("analyses: {../up: {method: qc}}", "a name takes letters"),
        (
            "analyses: {som: {genes: {analysis: svd}}, svd: {genes: {analysis: som}}}",
            "need each other",
        ),
        (
            "design: {group: g}\nanalyses: {test: , classify: {genes: {analysis: test}}}",
            "would bias",
        ),
        ("analyses: {qc: [}", "line 4"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, HEAD + text)


def test_a_later_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="upgrade eigenarray") as error:
        read(tmp_path, HEAD.replace("1", "2") + "a: 1\nb: 1\nc: 1\nanalyses: {new: }")
    assert "\n" not in str(error.value)


def doubling(first, merge):
    """Thirty anchors that each hold the one before it twice."""
    form = "a{0}: &a{0} {{<<: [*a{1}, *a{1}]}}\n" if merge else "a{0}: &a{0} [*a{1}, *a{1}]\n"
    return f"a0: &a0 {first}\n" + "".join(form.format(n, n - 1) for n in range(1, 30))


EXCESSIVE = {
    "merges": (doubling("{k: x}", merge=True), "limit"),
    "aliases": (doubling("x", merge=False), "100,000 values"),
    "repeated text": (doubling("x" * 5000, merge=False), "1,000,000 characters"),
    "brackets": ("analyses: " + "[" * 3000 + "]" * 3000, "30 levels"),
    "chained anchors": (
        "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99)),
        "30 levels",
    ),
    "a loop": ("analyses: &a {qc: *a}", "its own anchor"),
    "bytes": ("#" * 1_000_000, "1,000,000 bytes"),
    "passes": ("analyses: {som: {passes: 1000000000000}}", "passes: the limit is 100,000"),
    "a grid": (f"analyses: {{classify: {{svm_costs: {[1] * 101}}}}}", "at most 100 items"),
}


@pytest.mark.parametrize("kind", EXCESSIVE)
def test_what_is_beyond_a_limit_is_refused(tmp_path, kind):
    text, message = EXCESSIVE[kind]
    with pytest.raises(InputError, match=message):
        read(tmp_path, HEAD + text)


def test_aliases_and_merges_work(tmp_path):
    text = "analyses: {som: &som {passes: 7}, wide: {<<: *som, method: som, grid: [1, 9]}}"
    assert read(tmp_path, HEAD + text).analyses["wide"].passes == 7


@pytest.mark.parametrize("method", method_names())
def test_every_count_of_a_method_has_a_limit(method):
    def unbounded(node):
        if isinstance(node, dict) and node.get("type") == "integer":
            return "maximum" not in node
        children = node.values() if isinstance(node, dict) else node
        return isinstance(node, dict | list) and any(map(unbounded, children))

    settings = spec_of(method).model_json_schema()["properties"]
    assert [name for name, node in settings.items() if unbounded(node)] == ["seed"]


def test_the_reference_states_the_limits():
    page = reference_page()
    assert "| `passes` | whole number, at least 1, at most 100,000 |" in page
    assert "| `repeats` | whole number, at least 1, at most 1,000 |" in page
    assert "30 levels of nesting" in page


@pytest.mark.parametrize("label", ["001", "no", "2020-01-01", "1.50"])
def test_labels_stay_as_typed(tmp_path, label):
    assert (
        read(tmp_path, HEAD + f"design: {{reference: {label}}}\nanalyses: {{}}").design.reference
        == label
    )


def test_an_analysis_with_its_own_group_does_not_inherit_the_reference(tmp_path):
    study = read(
        tmp_path,
        HEAD + "design: {group: a, reference: x, block: b}\nanalyses: {test: {design: {group: c}}}",
    )
    design = study.analyses["test"].design
    assert (design.group, design.reference, design.block) == ("c", None, "b")
