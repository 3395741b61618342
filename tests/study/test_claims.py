import json

import pandas as pd
import pytest
from pydantic import ValidationError

from eigenarray.core.results import Findings, Result
from eigenarray.core.yaml_files import read_model
from eigenarray.pipeline.studies import read_study
from eigenarray.report.entry_page import write_entry_page
from eigenarray.report.scorecard import read_scorecard
from eigenarray.report.tally import Tally, standing, tally
from eigenarray.study.claims import Claim, Claims, judge
from helpers import ROOT

GENES = {"table": "genes", "where": {"p": {"below": 0.05}}}


@pytest.mark.parametrize(
    ("read", "given", "reproduced", "verdict"),
    [
        (GENES, {"published": "2"}, "2", "matches"),
        (GENES, {"published": "3"}, "2", "differs"),
        (GENES | {"take": "list", "column": "gene"}, {"published": "g2 g10"}, "g2 g10", "matches"),
        ({"summary": "fit.entropy"}, {"published": "0.88", "tolerance": 0.005}, "0.876", "matches"),
        ({"summary": "fit.entropy"}, {"published": "0.87", "tolerance": 0.005}, "0.876", "differs"),
        (
            {"summary": "fit.entropy"},
            {"published": "0.5", "relation": "at most"},
            "0.876",
            "differs",
        ),
        ({"summary": "fit.failed"}, {"published": "0.5", "relation": "at least"}, "nan", "differs"),
        (None, {"published": "7", "note": "Not public."}, "", "no data"),
    ],
)
def test_verdicts_come_from_the_results(tmp_path, read, given, reproduced, verdict):
    genes = pd.DataFrame({"p": [0.01, 0.04, 0.05]}, pd.Index(["g10", "g2", "g3"], name="gene"))
    Findings(
        {"genes": genes}, {"fit": {"entropy": 0.876, "failed": None}, "settings": {}, "design": {}}
    ).write(tmp_path)
    claim = Claim(
        claim="c",
        source="s",
        reason="r",
        if_differs="Why.",
        read=read and {"analysis": "a"} | read,
        **given,
    )
    row = judge("study", [claim], lambda name: Result(tmp_path)).iloc[0]
    assert (row["reproduced"], row["verdict"]) == (reproduced, verdict)
    assert ("Why." in row["note"]) == (verdict == "differs")


@pytest.mark.parametrize(
    "path", sorted((ROOT / "resources/claims").glob("*.yaml")), ids=lambda path: path.stem
)
def test_shipped_claims_point_at_tables_that_are_made(path):
    study = read_study(ROOT / "config/studies" / path.name, ROOT)
    for claim in read_model(path, Claims).root:
        if claim.read:
            assert claim.read.table in [None, *study.analyses[claim.read.analysis].tables()]


class Summary:
    """A result in which each summary key reads as the number that it spells."""

    summary = {str(value): value for value in range(200)} | {"list": "a b c"}


def rows(*claims):
    common = {"claim": "c", "source": "s", "reason": "r", "note": "<b>"}
    made = []
    for found, given in claims:
        read = None if found is None else {"analysis": "a", "summary": str(found)}
        made.append(Claim(**common | given, read=read))
    return judge("study", made, lambda name: Summary).to_dict("records")


BOUND = {"evidence": "our bound", "bound": 5, "relation": "at least"}


@pytest.mark.parametrize(
    ("found", "given", "off_by"),
    [
        (102, {"published": "100"}, "0.0200"),
        (1, {"published": "-2"}, "1.5000"),
        (1, {"published": "0"}, ""),
        (0, {"published": "0"}, "0.0000"),
        (1, {"published": "2", "relation": "at most"}, "0.0000"),
        ("list", {"published": "a b d"}, "0.5000"),
        (1, BOUND, ""),
    ],
)
def test_nearness(found, given, off_by):
    assert rows((found, given))[0]["off_by"] == off_by


def test_our_bound_is_not_published_and_a_miss_says_that_it_has_no_cause():
    (row,) = rows((4, BOUND))
    assert (row["published"], row["our_bound"], row["verdict"]) == ("", "≥ 5", "differs")
    assert row["note"].endswith("No cause was found.")


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"published": "5", "evidence": "our bound"},
        BOUND | {"published": "5"},
        BOUND | {"relation": "equal"},
        BOUND | {"evidence": "stated"},
        {"published": "5", "inferred": True, "evidence": "stand-in"},
    ],
)
def test_a_claim_that_contradicts_itself_is_refused(given):
    with pytest.raises(ValidationError):
        rows((5, given))


def test_each_printed_number_counts_once():
    def both(name, stated, inferred):
        given = {"claim": name, "published": "100"}
        return (inferred, given | {"inferred": True}), (stated, given)

    card = rows(
        *both("both match", 100, 100),
        *both("only inferred", 90, 100),
        *both("near", 50, 95),
        *both("far", 50, 150),
        (None, {"published": "7"}),
        (None, {}),
        (9, BOUND),
        (8, {"published": "9", "evidence": "data check"}),
    )
    apart = {"data check": (0, 1), "our bound": (1, 1)}
    assert tally(card) == Tally(stated=1, inferred=1, differ=2, near=1, no_data=1, apart=apart)


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        ([1, 1], "holds"),
        ([1, 2], "holds in part"),
        ([1, None], "holds in part"),
        ([2, 2], "does not hold"),
        ([None], "not tested"),
        ([], "not tested"),
    ],
)
def test_a_conclusion_follows_from_the_claims_that_decide_it(found, verdict):
    deciding = [(value, {"published": "1", "decides": True}) for value in found]
    assert standing(rows(*deciding, (3, {"published": "4"}))).verdict == verdict


def test_the_entry_page_lists_a_study_whose_scorecard_has_no_evidence(tmp_path):
    (tmp_path / "old/_data").mkdir(parents=True)
    card = {"title": "Old", "citation": None, "genes": 2, "samples": 2, "figure": None}
    (tmp_path / "old/_data/card.json").write_text(json.dumps(card | {"finding": "Found."}))
    (tmp_path / "old/scorecard.tsv").write_text(
        "study\tclaim\tpublished\treproduced\ttolerance\tverdict\tnote\t"
        "source\ttolerance_reason\tanalysis\n"
        "old\t<a>\t1\t1\t0\tmatches\t\ts\tr\ta\n"
        "old\tb\t1\t1\t0\tmatches\tInferred recipe.\ts\tr\ta\n"
        "old\tc\t≥ 1\t2\t0\tmatches\tthe bound is our reading of them.\ts\tr\ta\n"
    )
    write_entry_page(tmp_path, ["old"], [])
    found = read_scorecard(tmp_path)
    assert list(found["evidence"]) == ["stated", "inferred", "our bound"]
    assert list(found["published"]) == ["1", "1", ""]
    page = (tmp_path / "report.html").read_text()
    assert "Of 2 printed numbers" in page and "Found." in page and "&lt;a&gt;" in page
