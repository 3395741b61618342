"""The figure of a check of discovered classes."""

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure

from eigenarray.core.results import Result
from eigenarray.plotting import style

CONTROLS = {"random": "Random classes", "clustered": "Clusters of data\nwith no classes"}


def strengths(result: Result) -> Figure:
    """Each sample's prediction strength, beside the distribution of the controls' medians."""
    discovered = result.table("samples")["strength"].reset_index(drop=True)
    groups = {"The discovered classes:\neach sample": discovered}
    for kind, controls in result.table("controls").groupby("control", sort=False):
        groups[f"{CONTROLS[kind]}:\neach control's median"] = controls["median_strength"]
    figure, (axes,) = style.panels(height=3)
    sns.violinplot(
        groups, color="#ebebeb", linewidth=0, inner=None, cut=0, density_norm="width", ax=axes
    )
    for place, values in enumerate(groups.values()):
        x = place + 0.3 * style.jitter(np.arange(len(values)))
        axes.plot(x, values, "o", markersize=2.5, color=style.GREY if place else style.BLUE)
        axes.hlines(values.median(), place - 0.32, place + 0.32, color=style.INK)
    axes.axhline(0, color=style.PALE, linewidth=0.7, zorder=0)
    axes.set_ylabel("Prediction strength for the own class")
    return figure
