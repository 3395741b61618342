import sys
from pathlib import Path

# The library lies beside the scripts, so a checkout runs without being installed.
sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent / "scripts"))

try:
    from eigenarray.core.errors import InputError
    from eigenarray.pipeline.housekeeping import keep_house
    from eigenarray.pipeline.results_folder import ResultsFolder
    from eigenarray.io.sources import source_of
    from eigenarray.pipeline.stages import DATA, Stages, untracked
    from eigenarray.pipeline.studies import CONFIG_FILE, located, plan
except ModuleNotFoundError as error:
    sys.exit(
        f"Error: Snakemake's Python lacks '{error.name}'. Install the workflow's package beside "
        "Snakemake, with: pip install git+ADDRESS_OF_THE_REPOSITORY (or pip install CLONE)"
    )

# A config that names its own studies or data takes nothing from the default one.
if "studies" not in config and "dataset" not in config:

    configfile: str(located(CONFIG_FILE))


try:
    FOLDER = ResultsFolder(Path.cwd(), plan(config))
    if workflow.is_main_process:
        FOLDER.check()
except InputError as error:
    sys.exit(f"Error: {error}")

keep_house(workflow, FOLDER)

stages = Stages(workflow, FOLDER)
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
