import gzip
from contextlib import ExitStack
from dataclasses import replace
from hashlib import sha256

import pytest

from eigenarray.core.errors import InputError
from eigenarray.io.download import Source, fetch
from eigenarray.io.geo_download import fetch_accession
from loopback import serving

BODY = b"gene\tvalue\n" * 500
GOOD = (200, BODY, len(BODY))
FAULTS = {
    "refused": (503, b"", 0),
    "cut": (200, BODY[:900], len(BODY)),
    "altered": (200, BODY.upper(), len(BODY)),
}


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("EIGENARRAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EIGENARRAY_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)


def source(address):
    return Source("paper/data.tsv", f"{address}/data.tsv", sha256(BODY).hexdigest())


def test_a_second_fetch_comes_from_the_cache(tmp_path):
    with serving(lambda path: GOOD) as (address, asked):
        for name in "ab":
            fetch(source(address), tmp_path / name)
    assert (tmp_path / "b").read_bytes() == BODY and len(asked) == 1


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(tmp_path, fault):
    replies = iter([FAULTS[fault], GOOD])
    with serving(lambda path: next(replies)) as (address, _):
        fetch(source(address), tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == BODY


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_leaves_no_file_and_says_what_to_do(tmp_path, fault):
    with (
        serving(lambda path: FAULTS[fault]) as (address, asked),
        pytest.raises(InputError) as error,
    ):
        fetch(source(address), tmp_path / "out")
    assert "paper/data.tsv" in str(error.value) and "EIGENARRAY_MIRROR=DIR" in str(error.value)
    assert len(asked) == 3
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_second_address_serves_when_the_first_fails(tmp_path, fault):
    with serving(lambda path: FAULTS[fault] if path == "/data.tsv" else GOOD) as (address, asked):
        fetch(replace(source(address), also=[f"{address}/b", f"{address}/c"]), tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == BODY
    assert asked == ["/data.tsv"] * 3 + ["/b"]


def test_every_address_is_held_to_the_hash_and_named(tmp_path):
    replies = {"/data.tsv": FAULTS["refused"], "/b": FAULTS["altered"]}
    with serving(replies.get) as (address, _), pytest.raises(InputError) as error:
        fetch(replace(source(address), also=[f"{address}/b"]), tmp_path / "out")
    assert "/data.tsv: 503" in str(error.value)
    assert "/b: what arrived is cut or altered" in str(error.value)
    assert not (tmp_path / "out").exists()


def test_the_mirror_comes_first_and_is_checked(tmp_path):
    copy = tmp_path / "mirror/paper/data.tsv"
    copy.parent.mkdir(parents=True)
    with serving(lambda path: GOOD) as (address, asked):
        copy.write_bytes(BODY[:-1])
        with pytest.raises(InputError, match="cut or altered"):
            fetch(source(address), tmp_path / "out")
        assert not (tmp_path / "out").exists()
        copy.write_bytes(BODY)
        fetch(source(address), tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == BODY and not asked


SERIES = gzip.compress(b'!Series_title\t"A study"\n' + BODY)
PAGE = b"<html>\n<p>Please, sign in</p>\n<p>Thank you, user</p>\n</html>\n"
FOLDER = "/series/GSE19nnn/GSE19161/matrix/"


def whole(body):
    return 200, body, len(body)


GEO_FAULTS = {
    "too many requests": (429, b"", 0),
    "server error": (502, b"", 0),
    "cut": (200, SERIES[:-20], len(SERIES)),
    "cut, with its length to match": whole(SERIES[:-20]),
    "a page": whole(PAGE),
    "a packed page": whole(gzip.compress(PAGE)),
    "empty": whole(b""),
}


@pytest.fixture
def geo(monkeypatch):
    """Starts a stand-in for GEO, and returns the paths that it is asked for."""
    with ExitStack() as servers:

        def start(reply):
            address, asked = servers.enter_context(serving(reply))
            monkeypatch.setenv("EIGENARRAY_GEO_URL", address)
            return asked

        yield start


@pytest.mark.parametrize("fault", GEO_FAULTS)
def test_geo_is_asked_again_after_a_fault_and_not_after_the_file(geo, fault):
    replies = iter([GEO_FAULTS[fault], whole(SERIES)])
    asked = geo(lambda path: next(replies))
    for accession in ("gse19161", "GSE19161"):
        assert fetch_accession(accession).read_bytes() == SERIES
    assert asked == [f"{FOLDER}GSE19161_series_matrix.txt.gz"] * 2


@pytest.mark.parametrize("fault", [*GEO_FAULTS, "forbidden"])
def test_only_the_file_is_ever_cached(geo, tmp_path, fault):
    asked = geo(lambda path: GEO_FAULTS.get(fault, (403, b"", 0)))
    with pytest.raises(InputError, match="Could not download"):
        fetch_accession("GSE19161")
    assert len(asked) == (1 if fault == "forbidden" else 5)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_page_in_the_cache_is_replaced(geo):
    geo(lambda path: whole(SERIES))
    fetch_accession("GSE19161").write_bytes(PAGE)
    assert fetch_accession("GSE19161").read_bytes() == SERIES


@pytest.mark.parametrize(
    ("accession", "there", "message"),
    [
        ("GSE19161", ["-GPL96", "-GPL97"], r"one of 'GSE19161-GPL96', 'GSE19161-GPL97'\.$"),
        ("GSE19161-GPL570", [""], r"one of 'GSE19161'\.$"),
        ("GSE19161", [], "no matrix for GSE19161"),
    ],
)
def test_an_absent_file_is_answered_with_the_real_platforms(geo, accession, there, message):
    names = [f"GSE19161{platform}_series_matrix.txt.gz" for platform in there]
    page = "".join(f'<a href="{name}">{name}</a>' for name in names).encode()
    asked = geo(lambda path: whole(page) if page and path == FOLDER else (404, b"", 0))
    with pytest.raises(InputError, match=message):
        fetch_accession(accession)
    assert len(asked) == 2
