"""The figure of a projection."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eigenarray.core.results import Result
from eigenarray.plotting import style
from eigenarray.plotting.samples import scatter_by

MOST_NAMED = 40
AXIS_WORDS = {"pca": "PC", "lda": "Discriminant ", "correspondence": "Axis "}


def axis_names(result: Result) -> dict[str, str]:
    """The label of each column of coordinates, in the figure and on the page."""
    word = AXIS_WORDS.get(result.settings["technique"], "Dimension ")
    shares = result.summary["shares"]
    count = result.table(result.settings["of"]).columns.str.fullmatch(r"axis_\d").sum()
    names = {}
    for k in range(1, count + 1):
        share = f" ({shares[k - 1]:.0%})" if shares else ""
        names[f"axis_{k}"] = f"{word}{k}{share}"
    return names


def _draw(axes: Axes, result: Result, points: pd.DataFrame, names: dict[str, str]) -> style.Key:
    colour = result.summary["colour"]
    classes = None
    if colour and result.settings["clusters_from"]:
        classes = points[colour]
    elif colour:
        classes = result.annotation(points, colour)
    coordinates = [points[name] for name in names]
    if len(names) == 1:
        # Two classes have one discriminant; the height only keeps points apart.
        coordinates.append(style.jitter(np.arange(len(points))))
        axes.set_yticks([])
    axes.set(**{f"{axis}label": name for axis, name in zip("xyz", names.values(), strict=False)})
    options = {"depthshade": False} if len(names) == 3 else {}
    return scatter_by(axes, result, classes, *coordinates, **options)


def _draw_other_side(axes: Axes, result: Result, names: list[str]) -> style.Key:
    others = result.table("genes" if result.settings["of"] == "samples" else "samples")
    coordinates = [others[name] for name in names]
    label = f"{others.index.name}s"
    if len(others) > MOST_NAMED:
        return {label: axes.plot(*coordinates, ".", color=style.PALE, ms=1.5, zorder=0)[0]}
    time = result.design.time if label == "samples" else None
    if len(names) == 2:
        style.name_points(
            axes, result.annotation(others, time) if time else others.index, *coordinates
        )
    return {f"{label}, by {time}" if time else label: axes.plot(*coordinates, "k+", ms=6)[0]}


def projection(result: Result) -> Figure:
    """The samples or genes as points; for discriminants, the held-out samples apart."""
    points = result.table(result.settings["of"])
    names = axis_names(result)
    technique = result.settings["technique"]
    solid = len(names) == 3
    parts = {"": points}
    if technique == "lda":
        held_out = points["held_out"] == "yes"
        parts = {
            "a  Learnt from: separation proves nothing": points[~held_out],
            "b  Held out": points[held_out],
        }
    options = {"subplot_kw": {"projection": "3d"}} if solid else {"sharex": True, "sharey": True}
    figure, cells = style.panels(1, len(parts), height=3.2 if len(parts) > 1 else 4.4, **options)
    key: style.Key = {}
    for axes, (title, part) in zip(cells, parts.items(), strict=True):
        key |= _draw(axes, result, part, names)
        axes.set_title(title)
        if solid:
            axes.set_box_aspect(None, zoom=0.88)  # type: ignore[call-arg]
        elif len(names) == 2 and len(parts) == 1:
            axes.set_aspect("equal", "datalim")
        if technique == "correspondence":
            key |= _draw_other_side(axes, result, list(names))
    style.side_legend(cells[-1], key, result.summary["colour"])
    return figure
