import pytest

from workflows import eigenarray, tables, write_inputs

STUDY = """
version: 1
name: s
dataset: {matrix: ../matrix.csv, samples: ../samples.csv, scale: log2}
design: {group: group}
prepare: [{step: quantile}]
analyses:
  svd:
  test: {permutations: 3000, shards: SHARDS}
  classify: {permutations: 10, classifiers: [dlda], shards: SHARDS}
"""


@pytest.fixture(scope="session")
def new_study(tmp_path_factory):
    """Makes folders that each hold a study file on the same data."""
    inputs = tmp_path_factory.mktemp("studies")
    write_inputs(inputs, genes=400, samples=20)

    def make(name, shards=2):
        (inputs / name).mkdir()
        (inputs / name / "study.yaml").write_text(STUDY.replace("SHARDS", str(shards)))
        return inputs / name

    return make


@pytest.fixture(scope="session")
def clean_tables(new_study):
    """Those of a local run with no shards."""
    folder = new_study("clean", shards=1)
    eigenarray("run", folder / "study.yaml")
    assert len(tables(folder)) > 10
    return tables(folder)
