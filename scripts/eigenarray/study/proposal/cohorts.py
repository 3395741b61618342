"""The `dataset` of a study of several cohorts, with the steps that each one needs."""

from pathlib import Path
from typing import Any

from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, naming
from eigenarray.core.settings import Design, Normalization
from eigenarray.core.yaml_files import validated
from eigenarray.io.loading import joined, read_cohorts
from eigenarray.io.spec import DatasetSettings
from eigenarray.study.proposal.dataset import folder_name, title_of
from eigenarray.study.proposal.design import ProposedDesign

# The entries that name samples, whichever cohort those are in.
OF_ALL = ("exclude", "baseline")


def _names(sources: list[Path]) -> list[str]:
    """Name the cohorts after their files or, if those are named alike, after their folders."""
    for paths in (sources, [source.absolute().parent for source in sources]):
        names = [folder_name(title_of(path)) for path in paths]
        if len(set(names)) == len(names):
            return names
    raise InputError("Cohorts are named after their files, and two are alike. Rename one.")


def propose_cohorts(
    entries: list[dict[str, Any]], design: dict[str, Any], normalize: Normalization | None
) -> tuple[dict[str, Any], Dataset]:
    """Return the study's `dataset` and the joined data, from the `dataset` of each cohort alone.

    The inferred scales and the default steps are written down, so that they can be edited.
    """
    names = _names([own.get("matrix") or own["targets"] for own in entries])
    cohorts = {
        name: {key: value for key, value in own.items() if key not in OF_ALL}
        for name, own in zip(names, entries, strict=True)
    }
    dataset = {"cohorts": cohorts} | {key: entries[0][key] for key in OF_ALL if key in entries[0]}
    read = read_cohorts(validated(dataset, DatasetSettings, "The options"))
    # Only the sizes of the groups bear on the steps, and a cohort may lack the reference.
    group = validated(design, Design, "The design").group
    for name, data in read.items():
        if "scale" not in cohorts[name]:
            cohorts[name] |= {"scale": data.scale, "scale_inferred": True}
        own = {"group": group} if group and set(group.split(",")) <= set(data.samples) else {}
        with naming(f"Cohort {name}"):
            cohorts[name]["prepare"] = ProposedDesign(own).steps(data, normalize or "auto")
    return dataset, joined(read, validated(dataset, DatasetSettings, "The options"))
