"""Finds or makes what lets a large FASTA file open at once: an index, or else a stored copy."""

import hashlib
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from splicewise.assets.cache import cache_folder
from splicewise.errors import DataError
from splicewise.formats.faidx import IndexedFasta, index_files, is_current, make_index
from splicewise.formats.fasta import read_batches
from splicewise.formats.files import atomic_path
from splicewise.formats.genome_copy import Copy, write_copy

SMALLEST = 1 << 25  # bytes; a smaller file is read in under a second
KEPT = 2  # copies, which take a byte for each base


def open_indexed(fasta: Path) -> IndexedFasta | Copy | None:
    """None for a small file without an index, and where nothing can be stored."""
    if not os.access(fasta, os.R_OK):
        return None
    real = fasta.resolve()
    beside = index_files(fasta, real)
    for index in (index_files(fasta, fasta), beside):
        if is_current(fasta, index):
            return IndexedFasta(fasta, index)
    if real.stat().st_size < SMALLEST:
        return None

    stem = cache_folder() / "indexes" / _cache_name(real)
    cached, copy = index_files(fasta, stem), Path(f"{stem}.bases")
    if is_current(fasta, cached):
        return IndexedFasta(fasta, cached)
    with suppress(OSError, ValueError):
        return _open_copy(copy)

    if sys.stderr is not None and sys.stderr.isatty():
        print(f"Indexing {fasta}; later runs will open it at once", file=sys.stderr)
    with suppress(OSError):
        stem.parent.mkdir(mode=0o700, exist_ok=True)
        for outdated in stem.parent.glob(f"{stem.name.partition('-')[0]}-*"):
            if not outdated.name.startswith(stem.name):
                outdated.unlink()
    # An outdated index beside the file may be another program's, so it is left alone.
    free = os.access(real.parent, os.W_OK) and not any(map(os.path.lexists, beside))
    if index := beside if free else cached:
        with suppress(OSError, ValueError):  # A fault in the file is raised again below.
            make_index(fasta, index)
            return IndexedFasta(fasta, index)
    return _make_copy(fasta, copy)


def _cache_name(file: Path) -> str:
    # Copying can keep a file's time of modification, but never the time of its last change.
    status = file.stat()
    place = hashlib.sha256(os.fsencode(file)).hexdigest()[:24]
    return f"{place}-{status.st_size:x}-{status.st_mtime_ns:x}-{status.st_ctime_ns:x}"


def _open_copy(copy: Path) -> Copy:
    opened = Copy(copy.open("rb"))
    with suppress(OSError):
        os.utime(copy)  # The copies used last are the ones kept.
    return opened


def _make_copy(fasta: Path, copy: Path) -> Copy | None:
    with suppress(OSError):
        for old in sorted(copy.parent.glob("[!.]*.bases"), key=os.path.getmtime)[::-1][KEPT - 1 :]:
            old.unlink()
        for abandoned in copy.parent.glob(".*.bases"):  # by a run that was killed
            if time.time() - abandoned.stat().st_mtime > 86_400:
                abandoned.unlink()
    # If this fails, the caller reads the file again, and so meets any fault that is in it.
    with suppress(OSError, DataError):
        with atomic_path(copy) as partial, partial.open("wb") as stream:
            write_copy(read_batches(fasta), str(fasta), stream)
        return _open_copy(copy)
    return None
