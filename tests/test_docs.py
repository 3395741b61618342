"""The docs say what the product does: generated pages are current, and examples run."""

import json
import os
import re
import subprocess

import jsonschema
import pytest
import yaml

from eigenarray.study.reference import generated, schema
from helpers import ROOT, doc_blocks
from workflows import BIN

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("config/*.md")]


def test_generated_files_are_current():
    for file, content in generated().items():
        assert (ROOT / file).read_text() == content, "run `make docs`"
        assert "| None |" not in content


def test_the_schema_takes_a_study_and_refuses_a_typing_error():
    study = yaml.safe_load((ROOT / "config/studies/lymphoma.yaml").read_text())
    jsonschema.validate(study, json.loads(schema()))
    study["analyses"]["som"]["gird"] = [1, 2]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(study, json.loads(schema()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.full
def test_the_commands_for_your_own_data_run(tmp_path):
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(
        ["bash", "-ec", "".join(doc_blocks("your-data.md", "sh"))],
        cwd=tmp_path,
        env=environment,
        check=True,
    )
    assert (tmp_path / "my-study/results/leukemia/sam/sam.png").is_file()


@pytest.mark.full
def test_the_lines_that_switch_on_groups_of_genes_run(tmp_path):
    data = ROOT / "resources/examples/leukemia"
    genes = [line.split()[0] for line in (data / "matrix.tsv").read_text().splitlines()[1:201]]
    (tmp_path / "sets.gmt").write_text(
        "".join("\t".join([f"set {i}", "", *genes[i::10]]) + "\n" for i in range(10))
    )
    (tmp_path / "study.yaml").write_text(
        f"""\
version: 1
name: groups
dataset: {{matrix: "{data}/matrix.tsv", samples: "{data}/samples.tsv", scale: standardized}}
design: {{group: class}}
prepare: [{{step: filter_variance, top: 300}}]
analyses:
  cluster: {{}}
"""
        + "".join(block.removeprefix("analyses:\n") for block in doc_blocks("methods.md", "yaml"))
    )
    subprocess.run([BIN / "eigenarray", "run", "study.yaml"], cwd=tmp_path, check=True)
    for figure in ["gene_sets/enrichment", "cluster_test/clusters", "network/network"]:
        assert (tmp_path / f"results/groups/{figure}.png").is_file()


def test_the_python_page_runs(tmp_path, monkeypatch):
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(doc_blocks("python.md", "python")), names)
    assert (tmp_path / "leukemia-test/volcano.png").is_file()
    assert names["components"].summary["samples"] == 37
    changed = names["test"].tables["genes"]["q_value"] <= 0.001
    assert 0 < len(names["tree"].tables["genes"]) <= changed.sum()
