"""Names the genes of a GEO accession from its platform's annotation."""

from pathlib import Path

from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.io.annotation.joining import with_annotation
from eigenarray.io.annotation.platforms import stated_platform
from eigenarray.io.geo_download import fetch_platform


def with_fetched_platform(data: Dataset, source: Path) -> tuple[Dataset, Path | None]:
    """An accession's data with GEO's annotation of their platform, and the file of that.

    The results do not depend on it, so a failure is only noted.
    """
    platform = stated_platform(source)
    try:
        if platform is None:
            raise InputError(f"{source.name} does not name one platform.")
        file = fetch_platform(platform)
        return with_annotation(data, file, platform=platform), file
    except InputError as error:
        note = (
            f"GEO's annotation of the genes is missing. {str(error).splitlines()[0]} "
            "Get the platform's table from GEO, and give it with --genes."
        )
        return data.noting(note, kind="warning"), None
