"""From a platform, given or fetched, to symbols in the findings, figures and tables."""

import gzip

import pandas as pd
import pytest
import yaml

import eigenarray as ea
from eigenarray.plotting import style
from helpers import SHARED, dataset, section
from loopback import serving
from workflows import eigenarray

SERIES = b"""!Series_platform_id\t"GPL6"
!Series_platform_id\t"GPL1234"
!Sample_platform_id\t"GPL1234"\t"GPL1234"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
1\t7.1\t8.3
2\t9.2\t6.4
!series_matrix_table_end
"""
PLATFORM = b"""^Annotation
!Annotation_platform = GPL1234
!platform_table_begin
ID\tGene symbol
2\tMYC
1\tABL1
!platform_table_end
"""
SERIES_PATH = "/series/GSEnnn/GSE5/matrix/GSE5_series_matrix.txt.gz"
PLATFORM_PATH = "/platforms/GPL1nnn/GPL1234/annot/GPL1234.annot.gz"
GDS507 = SHARED / "formats/GDS507.soft.gz"
GPL97 = SHARED / "formats/geo/GPL97.annot.gz"


@pytest.fixture
def geo(tmp_path, monkeypatch):
    """A stand-in for GEO: the files that it serves by path, and the paths asked for."""
    files = {}

    def reply(path):
        body = files.get(path, 404)
        return (body, b"", 0) if isinstance(body, int) else (200, body, len(body))

    with serving(reply) as (address, asked):
        monkeypatch.setenv("EIGENARRAY_GEO_URL", address)
        monkeypatch.setenv("EIGENARRAY_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("EIGENARRAY_MIRROR", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
        yield files, asked


def test_an_accession_brings_its_platform_and_fetches_it_once(geo):
    files, asked = geo
    files |= {SERIES_PATH: gzip.compress(SERIES), PLATFORM_PATH: gzip.compress(PLATFORM)}
    for _ in range(2):
        assert list(ea.read("GSE5", scale="log2").genes["symbol"]) == ["ABL1", "MYC"]
    assert asked == [SERIES_PATH, PLATFORM_PATH]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (404, "GEO has no GPL1234.annot.gz"),
        (503, "could not be downloaded"),
        (gzip.compress(PLATFORM)[:-9], "could not be downloaded"),
        (gzip.compress(PLATFORM[:-20]), "ends before its table does"),
    ],
    ids=["absent", "refused", "cut", "unfinished"],
)
def test_without_its_platform_an_accession_is_still_read(geo, reply, cause):
    geo[0].update({SERIES_PATH: gzip.compress(SERIES), PLATFORM_PATH: reply})
    data = ea.read("GSE5", scale="log2")
    assert data.matrix.shape == (2, 2) and data.settings.genes is None
    assert data.notes[-1].startswith("Warning:") and cause in data.notes[-1]


@pytest.fixture
def named(rng):
    values = rng.normal(8, 1, (40, 12))
    values[7, 6:] += 20
    genes = {"symbol": [f"S{row}" for row in range(40)], "GO:Process": "growth (GO:0000001)"}
    return dataset(values, genes=genes, kind=6 * "a" + 6 * "b")


@pytest.mark.parametrize("method", ["test", "tnom", "decision_tree"])
def test_the_symbol_leads_and_the_id_stays_the_key(named, tmp_path, method):
    shown = section(method, named, tmp_path, {"group": "kind"})
    assert ("S7." if method == "test" else "S7 (g7)") in shown.finding
    assert "<td>S7 (g7)</td>" in shown.body
    genes = shown.result.table("genes")
    assert genes.index[0] == "g7" and genes["symbol"].iloc[0] == "S7" and "GO:Process" not in genes
    assert style.gene_labels(shown.result, genes)[0] == "S7 (g7)"


def test_a_long_id_gives_way_unless_it_tells_probes_apart(named, tmp_path):
    result = section("tnom", named, tmp_path, {"group": "kind"}).result
    ids = [f"ENSMUSG0000000000{number}" for number in range(4)]
    genes = pd.DataFrame({"symbol": ["A", "B", "B", ""]}, ids)
    assert style.gene_labels(result, genes, 20) == ["A", "B (…0000001)", "B (…0000002)", ids[3]]


@pytest.mark.full
@pytest.mark.parametrize("fetched", [False, True])
def test_gds507_reaches_symbols_in_one_command(geo, tmp_path, fetched):
    geo[0]["/datasets/GDSnnn/GDS507/soft/GDS507.soft.gz"] = GDS507.read_bytes()
    geo[0]["/platforms/GPLnnn/GPL97/annot/GPL97.annot.gz"] = GPL97.read_bytes()
    source = ["GDS507"] if fetched else [GDS507, "--genes", GPL97]
    out = tmp_path / "out"
    options = ["--group", "disease state", "--only", "test,gene_sets", "--permutations", "200"]
    eigenarray("run", *source, *options, "--out", out)
    study = out / "results/GDS507"
    genes = pd.read_csv(study / "test/genes.tsv", sep="\t", index_col=0, dtype=str)
    assert list(genes.loc["200001_at", ["symbol", "entrez"]]) == ["CAPNS1", "826"]
    assert not any(name.startswith("GO:") for name in genes)
    page = (study / "report.html").read_text()
    assert "22,645 of 22,645 genes were found in GPL97.annot.gz" in page
    best = genes.dropna(subset="symbol").iloc[0]
    assert f"{best['symbol']} ({best.name})" in page and "(GO:00" in page
    if fetched:
        assert yaml.safe_load((out / "study.yaml").read_text())["dataset"]["genes"] == GPL97.name
        assert (out / GPL97.name).read_bytes() == GPL97.read_bytes()


@pytest.mark.full
def test_real_entrez_ids_take_their_own_species_and_row_numbers_none():
    counts = pd.read_csv(
        SHARED / "formats/mammary/GSE60450_Lactation-GenewiseCounts.txt", sep="\t", index_col=0
    ).drop(columns="Length")
    human = SHARED / "formats/genes/Homo_sapiens.gene_info.gz"
    data = ea.read(counts, genes=SHARED / "formats/genes/grcm38.rda")
    assert list(data.genes.loc[["497097", "12991"], "symbol"]) == ["Xkr4", "Csn2"]
    with pytest.raises(ea.InputError, match="own species"):
        ea.read(counts, genes=human)
    with pytest.raises(ea.InputError, match="row numbers"):
        ea.read(counts.set_axis(pd.RangeIndex(1, 1 + len(counts), name="id"))[:7000], genes=human)


@pytest.mark.full
def test_a_family_file_brings_its_own_names():
    genes = ea.read(SHARED / "formats/geo/GSE1623_family.soft.txt.gz", scale="linear").genes
    assert list(genes.loc["100001_at", ["symbol", "entrez"]]) == ["Cd3g", "12502"]
    assert "plasma membrane (GO:0005886)" in genes.loc["100001_at", "GO:Component"]
    assert "Target Description" not in genes
