"""The folder in which commands keep downloads and indexes."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs


def cache_folder(holding: str | None = None) -> Path:
    """The first that can be written of SPLICEWISE_CACHE and the user's cache folder.

    A user who has neither gets a folder that lasts as long as the process. With `holding`, a
    folder that has this file will do even if it is read-only, as in a container's image.
    """
    for folder in _candidates():
        with suppress(OSError):
            if holding and (folder / holding).is_file():
                return folder
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK | os.X_OK):
                return folder
    return _temporary_folder()


def _candidates() -> Iterator[Path]:
    with suppress(RuntimeError):  # there is no home folder
        if chosen := os.environ.get("SPLICEWISE_CACHE"):
            yield Path(chosen).expanduser()
        if (folder := platformdirs.user_cache_path("splicewise")).is_absolute():
            yield folder


@cache
def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="splicewise-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
