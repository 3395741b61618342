"""The layers of genes in volcano and MA plots, for the figures and for the page alike."""

from typing import Literal

from eigenarray.plotting.style import BLUE, GREY, PALE, RED


def layers(plot: Literal["volcano", "ma"], alpha: float) -> list[tuple[str, str, str]]:
    """Return the label, the colour and the marker of each of the plot's three layers."""
    found = f"q ≤ {alpha:g}"
    if plot == "ma":
        return [
            (f"q > {alpha:g}", PALE, "."),
            (f"Up, {found}", RED, "."),
            (f"Down, {found}", BLUE, "."),
        ]
    return [("Neither", GREY, "."), (f"{found} only", BLUE, "."), (f"maxT p ≤ {alpha:g}", RED, "^")]
