"""Writes the figures on the papers into the README and the docs, from a run's scorecard.

In a clone, after `make papers`: `python -m eigenarray.report.paper_docs results`.
"""

import re
import sys
import textwrap
from pathlib import Path

from markupsafe import Markup

from eigenarray.core.tables import write_table
from eigenarray.core.yaml_files import read_yaml
from eigenarray.report.environment import environment
from eigenarray.report.scorecard import read_scorecard
from eigenarray.report.tally import Row, deciding, standing
from eigenarray.study.claims import COLUMNS

BLOCK = re.compile(r"(?<=<!-- scorecard -->\n).*(?=<!-- /scorecard -->)", re.DOTALL)


def _headline(rows: list[Row]) -> str:
    """In the words of the entry page."""
    template = environment().from_string(
        '{% import "claims.html.j2" as paper %}{{ paper.headline(rows) }}'
    )
    return Markup(template.render(rows=rows)).striptags()


def _compared(rows: list[Row]) -> str:
    target = rows[0]["published"] or f"our bound {rows[0]['our_bound']}"
    found = [f"{row['reproduced']} ({row['evidence']})" for row in rows if row["reproduced"]]
    if not found:
        return f"{rows[0]['claim']}: no data"
    return f"{rows[0]['claim']}: {' or '.join(found)} against {target}".replace(" (our bound)", "")


def _table(root: Path, rows: list[Row]) -> list[str]:
    lines = ["| Paper | Conclusion | Here | Decided by |", "|---|---|---|---|"]
    for file in read_yaml(root / "config/papers.yaml")["studies"]:
        study = read_yaml(root / file)
        claims = [row for row in rows if row["study"] == study["name"]]
        if not claims:
            continue
        cells = [
            f"[{study['title']}](../{file})",
            study.get("conclusion", ""),
            standing(claims).verdict,
            "<br>".join(map(_compared, deciding(claims))),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def generated(root: Path) -> dict[Path, str]:
    """Each page as it should be, given the clone's `docs/scorecard.tsv`."""
    rows: list[Row] = read_scorecard(root / "docs").to_dict("records")
    studies = len({row["study"] for row in rows})
    headline = textwrap.wrap(f"{studies} studies of the papers are scored. {_headline(rows)}", 100)
    blocks = {
        root / "README.md": headline,
        root / "docs/papers.md": [*headline, "", *_table(root, rows)],
    }
    pages = {}
    for page, lines in blocks.items():
        before, after = BLOCK.split(page.read_text(encoding="utf-8"))
        pages[page] = "\n".join([before, *lines, "", after])
    return pages


def main(results: Path, root: Path) -> None:
    """Store the scorecard of a run of all papers, and rewrite the pages from it."""
    listed = read_yaml(root / "config/papers.yaml")["studies"]
    names = [read_yaml(root / file)["name"] for file in listed]
    card = read_scorecard(results)
    if missing := sorted(set(names) - set(card["study"])):
        sys.exit(f"{results} lacks {', '.join(missing)}. Run `make papers` first.")
    papers = card.loc[card["study"].isin(names), COLUMNS]
    write_table(papers.sort_values("study", kind="stable"), root / "docs/scorecard.tsv")
    for page, content in generated(root).items():
        page.write_text(content, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path.cwd())
