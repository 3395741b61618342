"""The scripts that all study pages share, copied beside them so that they need no network."""

import shutil
from importlib.resources import files
from pathlib import Path

# The studies of a results folder share the scripts, and an older page keeps those of its edition.
# Raise it when the scripts can no longer read what older pages hold.
EDITION = 2
PLOTLY = "plotly.min.js"
# In the order in which a page loads them.
OURS = ["core", "state", "search", "download", "filter", "contrasts"]
OURS += ["effects", "gene", "table", "heatmap", "scatter", "start"]
SCRIPTS = [PLOTLY, *(f"{name}.{EDITION}.js" for name in OURS)]


def copy_scripts(folder: Path) -> None:
    """Copy Plotly and the page's own scripts into this folder."""
    shutil.copyfile(str(files("plotly") / "package_data" / PLOTLY), folder / PLOTLY)
    for name, script in zip(OURS, SCRIPTS[1:], strict=True):
        shutil.copyfile(Path(__file__).parent / "static" / f"{name}.js", folder / script)
