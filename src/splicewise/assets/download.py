"""Fetching a listed source, from its address or a mirror folder, and checking its content."""

import atexit
import hashlib
import json
import os
import shutil
import sys
import tempfile
from dataclasses import asdict
from datetime import date
from pathlib import Path

import platformdirs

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


def cache_folder() -> Path:
    """Where commands keep downloads: SPLICEWISE_CACHE, or else the user's cache folder.

    A user who has none gets a folder that lasts as long as the process.
    """
    if chosen := os.environ.get("SPLICEWISE_CACHE"):
        return Path(chosen).expanduser()
    try:
        folder = platformdirs.user_cache_path("splicewise", ensure_exists=True)
        if folder.is_absolute() and os.access(folder, os.W_OK):
            return folder
    except (OSError, RuntimeError):
        pass
    folder = Path(tempfile.mkdtemp(prefix="splicewise-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def fetch_source(name: str, folder: PathLike, mirror: PathLike | None = None) -> Path:
    """The checked copy of a source in `folder`, fetched unless an intact one is there.

    With `mirror`, or else SPLICEWISE_MIRROR, the file comes from that folder and the network
    is not used.
    """
    source = find_source(name)
    target = Path(folder) / source.file
    if is_intact(target):
        return target
    mirror = mirror or os.environ.get("SPLICEWISE_MIRROR")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(target) as partial:
            if mirror:
                origin = Path(mirror).expanduser() / source.file
                release = _copy(source, origin, partial)
            else:
                release = _download(source, partial)
            if problem := content_problem(source, partial):
                raise DataError(
                    f"source {name} from {origin if mirror else source.url} {problem}; "
                    "nothing was kept"
                )
            receipt = Receipt(
                source=name,
                origin="mirror" if mirror else source.url,
                date=date.today().isoformat(),
                sha256=file_digest(partial),
                release=release,
            )
            with open_output(receipt_path(target)) as handle:
                handle.write(json.dumps(asdict(receipt), indent=2).encode())
    except OSError as error:
        raise DataError(f"cannot save source {name} in {folder}: {error.strerror}") from error
    return target


def _copy(source: Source, original: Path, target: Path) -> str | None:
    if not original.is_file():
        raise DataError(
            f"source {source.name} is not in the mirror: there is no {original}. Save {source.url} "
            "there, or unset SPLICEWISE_MIRROR (and `mirror` in the config) to download it"
        )
    shutil.copyfile(original, target)
    # A mirror made from an earlier run's downloads still knows UniProt's release.
    receipt = read_receipt(original)
    return receipt.release if receipt and is_intact(original) else None


def _download(source: Source, target: Path) -> str | None:
    from splicewise.assets.transfer import Transfer, TransferError  # slow to import, seldom needed

    print(f"Downloading {source.name}: {source.credit}", file=sys.stderr)
    try:
        if source.paged:
            return Transfer(source.name).uniprot_pages(source.url, target)
        Transfer(source.name).file(source.url, target)
        return None
    except TransferError as error:
        raise DataError(
            f"cannot download source {source.name}: {error}. Try again later, or save {source.url} "
            f"as {source.file} in a folder and set SPLICEWISE_MIRROR to that folder. "
            "`make demo` needs no download"
        ) from error


def content_problem(source: Source, path: Path) -> str | None:
    """Why a file is not the source that it should be, or None if it is."""
    try:
        if source.starts_with:
            with open_input(path) as stream:
                head = stream.read(len(source.starts_with))
                while stream.read(BLOCK):  # only the end shows whether it was cut short
                    pass
            expected = source.starts_with
            return None if head == expected.encode() else f"does not begin with {expected!r}"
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
