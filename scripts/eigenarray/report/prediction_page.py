"""The page of `eigenarray predict`: one analysis's section, standing alone."""

from eigenarray.analysis.spec import Analysis
from eigenarray.core.dataset import Dataset
from eigenarray.core.results import Result
from eigenarray.plotting import fonts
from eigenarray.report.environment import environment
from eigenarray.report.section import render_section

PAGE = "report.html"


def write_prediction_page(
    spec: Analysis, result: Result, data: Dataset, source: str, model_hash: str
) -> str:
    """Write the page beside the result's files, and return its finding as text."""
    jinja = environment()
    section = render_section(jinja, ".", spec, result, data)
    page = jinja.get_template("prediction.html.j2").render(
        section=section,
        data=data,
        source=source,
        model_hash=model_hash,
        lacking_font=fonts.lacking(result),
    )
    (result.folder / PAGE).write_text(page, encoding="utf-8")
    return section.plain_finding()
