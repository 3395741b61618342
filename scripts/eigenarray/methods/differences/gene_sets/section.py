"""Chooses and groups what the section on gene sets reports."""

from typing import Any

from eigenarray.core.results import Result

MOST_NAMED = 3
# If a smaller share of a source's ids matches, they are probably of another kind or species.
LEAST_MATCHED = 0.2


class Page:
    """The contrasts and the sources of sets of one result, sorted for `section.html.j2`."""

    def __init__(self, result: Result) -> None:
        contrasts = result.summary.get("contrasts", {}).values()
        self.questions = {each["question"]: each for each in contrasts}
        self.tested = [each for each in contrasts if each["tested"]]
        self.poorly_matched = [
            source
            for source in result.summary["sources"]
            if source["matched_ids"] < LEAST_MATCHED * source["listed_ids"]
        ]

    def clearest(self, contrast: dict[str, Any]) -> dict[str, list[str]]:
        """Return the names of the leading sets by direction, given a contrast of the summary."""
        names: dict[str, list[str]] = {}
        for row in contrast["leading"][:MOST_NAMED]:
            names.setdefault(row["direction"], []).append(row["set"].replace("_", " "))
        return names
