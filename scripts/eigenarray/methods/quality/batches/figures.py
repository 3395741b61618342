"""Figures of the search for batch effects."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from eigenarray.core.results import Result
from eigenarray.plotting import style
from eigenarray.plotting.samples import SampleAxis, scatter_by

MOST_COLUMNS = 30
MOST_FACTORS = 6
NO_FACTOR = "No hidden factor was found."


def _groups(result: Result, samples: pd.DataFrame) -> pd.Series | None:
    return result.annotation(samples, result.design.group) if result.design.group else None


def columns(result: Result) -> Figure:
    """Draw the share of each leading component that each column of the sheet explains."""
    table = result.table("columns")
    if table.empty:
        return style.message("The sheet has no column to set against the components.")
    by_column = table.assign(drives=table["drives"] == "yes").groupby("column", sort=False)
    order = by_column[["drives", "share"]].max().sort_values(["drives", "share"], ascending=False)
    table = table.set_index("column").loc[order.index[:MOST_COLUMNS]]
    fractions = result.summary["fractions"]
    shares = 100 * table["share"].to_numpy().reshape(-1, len(fractions))
    drives = (table["drives"] == "yes").to_numpy().reshape(shares.shape)
    figure, (axes,) = style.panels(height=1.1 + 0.24 * max(len(shares), 3))
    image = axes.imshow(shares, "Blues", vmin=0, vmax=100, aspect="auto")
    for (row, place), share in np.ndenumerate(shares):
        text = f"{share:.0f}%{' *' * int(drives[row, place])}" if np.isfinite(share) else ""
        axes.text(
            place, row, text, ha="center", va="center", color="white" if share > 60 else style.INK
        )
    first_rows = table.iloc[:: len(fractions)]
    roles = np.where(first_rows["in_design"] == "yes", " (in the design)", "")
    names = [
        name + role for name, role in zip(style.short_names(first_rows.index), roles, strict=True)
    ]
    style.name_ticks(axes.yaxis, names, most=2 * MOST_COLUMNS)
    titles = [f"PC{number} ({fraction:.0%})" for number, fraction in enumerate(fractions, 1)]
    style.name_ticks(axes.xaxis, titles, most=2 * MOST_COLUMNS)
    axes.spines[:].set_visible(False)
    figure.colorbar(image, label="% explained", aspect=12)
    return figure


def factors(result: Result) -> Figure:
    """Draw each hidden factor's score in each sample."""
    described = result.summary["factors"][:MOST_FACTORS]
    if not described:
        return style.message(NO_FACTOR)
    samples = result.table("samples")
    axis = SampleAxis(result, samples)
    figure, cells = style.panels(len(described), height=0.9 + 1.05 * len(described), sharex=True)
    for number, (axes, factor) in enumerate(zip(cells, described, strict=True), 1):
        scatter_by(axes, result, _groups(result, samples), axis.x, samples[f"factor_{number}"])
        axis.decorate(axes)
        title = f"Factor {number}: {factor['share']:.0%} of the residual variance"
        axes.set(title=title, ylabel="Score (SDs)")
    cells[-1].set_xlabel(axis.label)
    return figure


def components(result: Result) -> Figure:
    """Draw the samples on the first two components, with and without the factors' effects."""
    if not result.summary["factors"]:
        return style.message(NO_FACTOR)
    samples = result.table("samples")
    figure, cells = style.panels(1, 2, height=3.1)
    titles = {"": "a  As measured", "_adjusted": "b  With the hidden factors removed"}
    for axes, (suffix, title) in zip(cells, titles.items(), strict=True):
        x, y = samples[f"pc1{suffix}"], samples[f"pc2{suffix}"]
        key = scatter_by(axes, result, _groups(result, samples), x, y)
        first, second = result.summary["plotted_fractions"][f"pc{suffix}"]
        axes.set(title=title, xlabel=f"PC1 ({first:.0%})", ylabel=f"PC2 ({second:.0%})")
    style.side_legend(cells[-1], key, result.design.group)
    return figure
