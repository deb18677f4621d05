"""Model files: plain arrays and JSON metadata in one `.npz`. Loading one never runs code."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.files import PathLike, atomic_path, open_input

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30


def save_arrays(
    path: PathLike, kind: str, metadata: Mapping[str, Any], arrays: Mapping[str, NDArray]
) -> None:
    """Write a model of the given kind. The same model always gives the same bytes."""
    header = {"format_version": FORMAT_VERSION, "kind": kind, "metadata": metadata}
    members = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays}
    with atomic_path(path) as partial, partial.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, **members)


def load_arrays(path: PathLike, kind: str) -> tuple[dict[str, Any], dict[str, NDArray]]:
    """The metadata and arrays of a model file, which must be of the given kind."""
    try:
        with open(path, "rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            if archive.zip and sum(item.file_size for item in archive.zip.infolist()) > MAX_BYTES:
                raise ValueError("it unpacks to over 1 GiB")
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        version, found, metadata = header["format_version"], header["kind"], header["metadata"]
    except OSError as error:
        raise DataError(f"cannot read the model {path}: {error.strerror}") from error
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        if os.path.isfile(path):
            with open_input(path):
                pass  # This names a BAM file as one.
        raise DataError(f"{path} is not a Splicewise model, or is damaged ({error})") from error
    if version > FORMAT_VERSION:
        raise DataError(f"{path} has model format {version}; upgrade Splicewise to read it")
    if found != kind:
        raise DataError(f"{path} is a model of kind '{found}', but '{kind}' is needed here")
    return metadata, arrays


def below(arrays: Mapping[str, NDArray], part: str) -> dict[str, NDArray]:
    """The arrays named `PART.NAME`, by `NAME`."""
    prefix = f"{part}."
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
