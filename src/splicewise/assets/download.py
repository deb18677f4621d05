"""Fetching a listed source, from its address or a mirror folder, and checking its content."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from splicewise.assets.sources import (
    Receipt,
    Source,
    file_digest,
    find_source,
    is_intact,
    read_receipt,
    receipt_path,
)
from splicewise.errors import DataError
from splicewise.formats.archives import read_members
from splicewise.formats.files import PathLike, atomic_path, open_input, open_output

BLOCK = 1 << 20
RETRIES = 3  # pooch waits 1, 2 and 3 seconds before them
TIMEOUTS = (6, 120)  # to connect, and between bytes

Progress = Callable[[str], None]
Downloader = Callable[[str, Path], str | None]  # saves an address as a file; gives its release


class DownloadError(Exception):
    """The server did not deliver. The caller knows which source it was and what to advise."""


def to_stderr(line: str) -> None:
    print(line, file=sys.stderr)


def find_mirror(mirror: PathLike | None = None) -> Path | None:
    """The folder that stands in for the network: `mirror`, or else SPLICEWISE_MIRROR."""
    chosen = mirror or os.environ.get("SPLICEWISE_MIRROR")
    return Path(chosen).expanduser() if chosen else None


def download_file(url: str, target: Path) -> None:
    """Save one file as the server holds it, with retries, and with a bar on a terminal."""
    import pooch  # slow to import, seldom needed
    import requests

    get = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(),
        chunk_size=1 << 18,
        timeout=TIMEOUTS,
        # A server may otherwise label a .gz file as encoded, and have it unpacked on the way.
        headers={"Accept-Encoding": "identity"},
    )

    def attempt(*arguments: object) -> None:
        try:
            get(*arguments)
        except requests.HTTPError as error:
            assert error.response is not None
            if (status := error.response.status_code) < 500 and status not in (408, 429):
                raise DownloadError(describe_failure(url, error)) from error  # no use in retrying
            raise

    pooch.get_logger().setLevel("WARNING")  # it would announce temporary names
    with tempfile.TemporaryDirectory(prefix=f"{target.name}-", dir=target.parent) as folder:
        files = pooch.Pooch(Path(folder), "", {"file": None}, {"file": url}, RETRIES)
        try:
            saved = files.fetch("file", downloader=attempt)
        except requests.RequestException as error:
            raise DownloadError(describe_failure(url, error)) from error
        target.touch()
        shutil.copymode(target, saved)  # pooch's file is for its owner alone
        os.replace(saved, target)


def describe_failure(url: str, error: Exception) -> str:
    """An error of `requests` in a few words."""
    import requests

    host = urlsplit(url).netloc
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"{host} answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.SSLError):
        return f"no secure connection to {host} ({error})"
    lost = isinstance(error, requests.exceptions.ChunkedEncodingError)
    return f"lost {host} midway" if lost else f"cannot reach {host}"


def fetch_source(
    name: str,
    folder: PathLike,
    mirror: PathLike | None = None,
    download_pages: Downloader | None = None,
) -> Path:
    """`fetch` for an entry of sources.yaml. One that comes in pages needs `download_pages`."""
    source = find_source(name)
    download = download_pages if source.paged else download_file
    assert download, f"{name} comes in pages"
    advice = ". `make demo` needs no download"
    return fetch(source, folder, find_mirror(mirror), download=download, advice=advice)


def fetch(
    source: Source,
    folder: PathLike,
    mirror: Path | None,
    progress: Progress = to_stderr,
    download: Downloader = download_file,
    advice: str = "",
) -> Path:
    """The checked copy of a source in `folder`, fetched unless an intact one is there.

    With a mirror, the file comes from that folder and the network is not used.
    """
    target = Path(folder) / source.file
    if is_intact(target):
        return target
    origin = mirror / source.file if mirror else source.url
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(target) as partial:
            if isinstance(origin, Path):
                release = _copy(source, origin, partial)
            else:
                progress(f"Downloading {source.name}: {source.credit}")
                release = download(origin, partial)
            if problem := content_problem(source, partial):
                raise DataError(f"source {source.name} from {origin} {problem}; nothing was kept")
            receipt = Receipt(
                source=source.name,
                origin="mirror" if mirror else source.url,
                date=date.today().isoformat(),
                sha256=file_digest(partial),
                release=release,
            )
            with open_output(receipt_path(target)) as handle:
                handle.write(json.dumps(asdict(receipt), indent=2).encode())
    except DownloadError as error:
        raise DataError(
            f"cannot download source {source.name}: {error}. Try again later, or save "
            f"{source.whole_url} as {source.file} in a folder and set SPLICEWISE_MIRROR to that "
            f"folder{advice}"
        ) from error
    except OSError as error:
        raise DataError(
            f"cannot save source {source.name} in {folder}: {error.strerror}"
        ) from error
    return target


def _copy(source: Source, original: Path, target: Path) -> str | None:
    if not original.is_file():
        raise DataError(
            f"source {source.name} is not in the mirror: there is no {original}. Save "
            f"{source.whole_url} there, or unset SPLICEWISE_MIRROR (and `mirror` in the config) to "
            "download it"
        )
    shutil.copyfile(original, target)
    # A mirror made from an earlier run's downloads still knows UniProt's release.
    receipt = read_receipt(original)
    return receipt.release if receipt and is_intact(original) else None


def content_problem(source: Source, path: Path) -> str | None:
    """Why a file is not the source that it should be, or None if it is."""
    try:
        if source.starts_with:
            with open_input(path) as stream:
                head = stream.read(len(source.starts_with))
                lines = 0
                while block := stream.read(BLOCK):  # only the end shows whether it was cut short
                    lines += block.count(b"\n")
            if head != source.starts_with.encode():
                return f"does not begin with {source.starts_with!r}"
            if lines < source.fewest_rows:
                return (
                    f"has only {lines:,} lines, where the whole table has over "
                    f"{source.fewest_rows:,}; save {source.whole_url} instead"
                )
            return None
        if source.bases:
            found = _sequence_digest(path, source.bases)
        elif source.members:
            found = hashlib.sha256(
                b"".join(read_members(path, source.members).values())
            ).hexdigest()
        else:
            found = file_digest(path)
    except DataError:
        return "is damaged or cut short"
    digest = source.md5 or source.sha256
    return None if found == digest else f"has the digest {found}, not {digest}"


def _sequence_digest(path: Path, bases: int) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with open_input(path) as stream:
        stream.readline()
        while block := stream.read(BLOCK):
            sequence = block.translate(None, b"\r\n")[:bases].upper()
            digest.update(sequence)
            bases -= len(sequence)
    return digest.hexdigest()
