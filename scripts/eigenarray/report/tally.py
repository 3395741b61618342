"""What a scorecard adds up to: the count of printed numbers, and whether a conclusion holds."""

import math
from collections import Counter
from dataclasses import dataclass

Row = dict[str, str]

# The kinds of evidence that put a paper's printed number to the test.
COUNTED = ("stated", "inferred")
NEAR = 0.1


def together(rows: list[Row]) -> list[list[Row]]:
    """The rows of each claim: one, or its stated row and then its inferred row."""
    seen: Counter[tuple[str, ...]] = Counter()
    claims: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        kind = "" if row["evidence"] in COUNTED else row["evidence"]
        name = (row["study"], row["claim"], row["published"], kind)
        seen[*name, row["evidence"]] += 1
        claims.setdefault((*name, seen[*name, row["evidence"]]), []).append(row)
    return [sorted(claim, key=lambda row: row["evidence"] != "stated") for claim in claims.values()]


def _distance(row: Row) -> float:
    return float(row["off_by"] or math.inf)


def _outcome(rows: list[Row]) -> Row:
    """The row that speaks for a claim: the first that matches, or else the first with data."""
    return min(rows, key=lambda row: ["matches", "differs", "no data"].index(row["verdict"]))


@dataclass(frozen=True)
class Tally:
    """Printed numbers, each counted once."""

    stated: int
    """Those that the paper's stated method gives back."""
    inferred: int
    """Those that only an inferred recipe gives back."""
    differ: int
    near: int
    """Those of `differ` that either method brings within `NEAR` of the printed value."""
    no_data: int
    apart: dict[str, tuple[int, int]]
    """For each other kind of evidence, the rows that match and the rows that were tested."""

    @property
    def tested(self) -> int:
        """The printed numbers that have data."""
        return self.stated + self.inferred + self.differ


def _apart(rows: list[Row]) -> dict[str, tuple[int, int]]:
    others = [row for row in rows if row["evidence"] not in COUNTED and row["verdict"] != "no data"]
    tested = Counter(row["evidence"] for row in others)
    met = Counter(row["evidence"] for row in others if row["verdict"] == "matches")
    return {kind: (met[kind], tested[kind]) for kind in sorted(tested)}


def tally(rows: list[Row]) -> Tally:
    """Count these rows of a scorecard."""
    numbers = together([row for row in rows if row["evidence"] in COUNTED and row["published"]])
    outcomes = [_outcome(claim) for claim in numbers]
    matched = Counter(row["evidence"] for row in outcomes if row["verdict"] == "matches")
    differing = [claim for claim in numbers if _outcome(claim)["verdict"] == "differs"]
    return Tally(
        stated=matched["stated"],
        inferred=matched["inferred"],
        differ=len(differing),
        near=sum(min(map(_distance, claim)) <= NEAR for claim in differing),
        no_data=sum(row["verdict"] == "no data" for row in outcomes),
        apart=_apart(rows),
    )


@dataclass(frozen=True)
class Standing:
    """Whether a paper's conclusion holds here."""

    verdict: str
    """`holds`, `holds in part`, `does not hold` or `not tested`."""
    basis: list[str]
    """The kinds of evidence that the verdict rests on."""


def deciding(rows: list[Row]) -> list[list[Row]]:
    """The claims that test the conclusion, each with all of its rows."""
    return [claim for claim in together(rows) if any(row["decides"] for row in claim)]


def standing(rows: list[Row]) -> Standing:
    """Decided by the rows marked `decides`. One of them that has no data cannot help it hold."""
    outcomes = [_outcome(claim) for claim in deciding(rows)]
    tested = [row for row in outcomes if row["verdict"] != "no data"]
    met = sum(row["verdict"] == "matches" for row in tested)
    if not tested:
        verdict = "not tested"
    elif met == len(outcomes):
        verdict = "holds"
    else:
        verdict = "holds in part" if met else "does not hold"
    return Standing(verdict, list(dict.fromkeys(row["evidence"] for row in tested)))
