"""Keeps a large annotation's columns in the cache folder, so that it is parsed only once."""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from zipfile import BadZipFile

import numpy as np

from splicewise.assets.cache import cache_folder
from splicewise.errors import DataError
from splicewise.formats.files import atomic_path

if TYPE_CHECKING:
    from splicewise.genome.transcripts import Transcripts

Columns = TypeVar("Columns", bound="Transcripts")

VERSION = 1  # raise it whenever the readers would make something else of the same file
SMALLEST = 1 << 18  # bytes; a smaller file is parsed in a few hundredths of a second
SLOW = 1 << 24  # bytes; a compressed file of this size takes several seconds
KEPT = 20  # indexes; a pipeline that reads a new file each time must not fill the disk


def indexed(source: object, kind: type[Columns], parse: Callable[[], Columns]) -> Columns:
    """What `parse` gives, from the index if `source` is a large file that has not changed."""
    if (
        not isinstance(source, str | os.PathLike)
        or str(source) == "-"
        or not os.path.isfile(source)
    ):
        return parse()
    status = os.stat(source)
    if status.st_size < SMALLEST:
        return parse()
    # Copying can keep a file's time of modification, but never the time of its last change.
    stamp = [VERSION, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    key = hashlib.sha256(os.fsencode(os.path.realpath(source))).hexdigest()[:32]
    index = cache_folder() / "annotations" / f"{key}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(index) as arrays:
        if arrays["stamp"].tolist() == stamp:
            columns = json.loads(arrays["text"].tobytes()) | {"source": str(source)}
            stored = (field.name for field in fields(kind) if field.name not in columns)
            return kind(**columns, **{name: arrays[name] for name in stored})
    if status.st_size >= SLOW and sys.stderr.isatty():
        print(f"Indexing {source}; later runs will open it at once", file=sys.stderr)
    transcripts = parse()
    with suppress(OSError, DataError):
        _save(index, stamp, transcripts)
    return transcripts


def _save(index: Path, stamp: list[int], transcripts: "Transcripts") -> None:
    columns = {field.name: getattr(transcripts, field.name) for field in fields(transcripts)}
    arrays = {name: value for name, value in columns.items() if not isinstance(value, list | str)}
    lists = {name: value for name, value in columns.items() if isinstance(value, list)}
    index.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with atomic_path(index) as partial:
        text = np.frombuffer(json.dumps(lists).encode(), np.uint8)
        np.savez(partial, stamp=stamp, text=text, **arrays)
    for old in sorted(index.parent.glob("[!.]*.npz"), key=os.path.getmtime)[:-KEPT]:
        old.unlink()
