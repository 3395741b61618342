"""Fetches a GEO series, dataset or platform by its accession."""

import gzip
import os
import re
import zlib
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
from requests import HTTPError

from eigenarray.core.errors import InputError, listing
from eigenarray.io.download import cache_folder, downloader, mirrored
from eigenarray.io.spec import ACCESSION

GEO = "https://ftp.ncbi.nlm.nih.gov/geo"
# pooch waits 1 s before the first, and 1 s longer before each of the others.
RETRIES = 4
FIRST_WORDS = (b"!Series_", b"!Sample_", b"^DATABASE", b"^DATASET", b"^Annotation")
CHUNK_BYTES = 2**20
# The readers refuse a larger file, so there is no need to unpack more.
MOST_CHUNKS = 2**11


class _NotFoundError(Exception):
    """The server has no such file."""


def _folder(shelf: str, kind: str, number: str) -> str:
    base = os.environ.get("EIGENARRAY_GEO_URL", GEO).rstrip("/")
    return f"{base}/{shelf}/{kind}{number[:-3]}nnn/{kind}{number}"


def _address(accession: str) -> str:
    found = ACCESSION.fullmatch(accession)
    assert found
    kind, number, _ = found.groups()
    if kind == "GDS":
        return f"{_folder('datasets', kind, number)}/soft/{kind}{number}.soft.gz"
    return f"{_folder('series', kind, number)}/matrix/{accession}_series_matrix.txt.gz"


def _starts_as_geo(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(100).lstrip().startswith(FIRST_WORDS)
    except (OSError, EOFError, zlib.error):
        return False


def _require_whole(path: Path) -> None:
    """GEO publishes no hashes, so a file must start as GEO's do, and unpack to its end."""
    if not _starts_as_geo(path):
        raise ValueError("What arrived is not the file. It may be a page of GEO's or a proxy's.")
    try:
        with gzip.open(path) as file:
            for _ in range(MOST_CHUNKS):
                if not file.read(CHUNK_BYTES):
                    break
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ValueError("What arrived is cut or damaged.") from None


def _fetch(url: str, target: Path, check: Callable[[Path], None] | None = None) -> Path:
    """The target appears only once `check` has passed it.

    pooch tries again after a ValueError or an error of the transfer, and after no other.
    """

    def attempt(url: str, partial: str, store: pooch.Pooch) -> None:
        try:
            downloader()(url, partial, store)
        except HTTPError as error:
            status = error.response.status_code
            if status == HTTPStatus.NOT_FOUND:
                raise _NotFoundError from None
            if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            raise OSError(str(error)) from None
        if check:
            check(Path(partial))

    store = pooch.create(
        target.parent,
        base_url="",
        registry={target.name: None},
        urls={target.name: url},
        retry_if_failed=RETRIES,
    )
    return Path(store.fetch(target.name, downloader=attempt))


def _instead_of(accession: str, url: str) -> str:
    """What GEO has in place of a file that is not there, by the list of its folder."""
    series = accession.split("-")[0]
    unknown = f"GEO has no matrix for {series}. Check the accession, and that it is public."
    if series.startswith("GDS"):
        return unknown
    try:
        with TemporaryDirectory() as folder:
            page = _fetch(url.rsplit("/", 1)[0] + "/", Path(folder, "list")).read_bytes()
    except _NotFoundError:
        return unknown
    except OSError:
        return f"GEO has no such file, and its list of the platforms of {series} did not load."
    pattern = rf"({series}(?:-GPL[0-9]+)?)_series_matrix"
    names = sorted(set(re.findall(pattern, page.decode(errors="replace"))))
    if not names:
        return unknown
    return f"GEO has a matrix for each platform of {series}. Give one of {listing(names, 100)}."


def _local_copy(url: str) -> Path:
    name = url.rsplit("/", 1)[1]
    if local := mirrored(f"geo/{name}"):
        return local
    target = cache_folder() / "geo" / name
    if target.exists() and not _starts_as_geo(target):
        target.unlink()
    return _fetch(url, target, _require_whole)


def fetch_platform(platform: str) -> Path:
    """GEO's annotation of a platform such as GPL97: from the mirror, the cache or GEO."""
    name = f"{platform}.annot.gz"
    try:
        return _local_copy(f"{_folder('platforms', 'GPL', platform[3:])}/annot/{name}")
    except _NotFoundError:
        raise InputError(f"GEO has no {name}.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{name} could not be downloaded.\n{error}") from None


def fetch_accession(accession: str) -> Path:
    """The file of a series or dataset: from the mirror, the cache or GEO."""
    accession = accession.upper()
    url = _address(accession)
    try:
        return _local_copy(url)
    except _NotFoundError:
        raise InputError(f"There is no {url}\n{_instead_of(accession, url)}") from None
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not download {url}\n{error}\nTry again later, or download it by hand and give "
            "the file."
        ) from None
