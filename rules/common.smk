import sys
from pathlib import Path

# The library lies beside the scripts, so a checkout runs without being installed.
sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent / "scripts"))

from eigenarray.core.errors import InputError
from eigenarray.pipeline.fingerprint import ROOT, code
from eigenarray.pipeline.housekeeping import keep_house
from eigenarray.pipeline.studies import plan
from eigenarray.pipeline.results_folder import ResultsFolder
from eigenarray.pipeline.sources import source_of
from eigenarray.pipeline.stages import DATA, Stages, untracked, verbatim
from eigenarray.report.assets import SCRIPTS

# The examples are only a default: a user's own list of studies replaces them.
if "studies" not in config:

    configfile: str(ROOT / "config/config.yaml")


try:
    STUDIES = plan(config)
    FOLDER = ResultsFolder(Path.cwd(), STUDIES)
    FOLDER.check()
except InputError as error:
    sys.exit(f"Error: {error}")

keep_house(workflow, FOLDER)

stages = Stages(workflow, STUDIES)
study = stages.study
analysis = stages.analysis


wildcard_constraints:
    study=r"[\w-]+",
    analysis=r"[\w-]+",
    shard=r"\d+-of-\d+",


def figures_for_report():
    """The figures that have been drawn, marked for `snakemake --report`."""
    drawn = [file for file in stages.figures() if file.exists()]
    return [report(file, category=file.parts[1], subcategory=file.parts[2]) for file in drawn]
