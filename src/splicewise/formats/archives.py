"""Members of the zip archives in which reference data sets come."""

import re
import zipfile
import zlib

from splicewise.errors import DataError
from splicewise.formats.files import PathLike


def read_members(path: PathLike, pattern: str) -> dict[str, bytes]:
    """Read the members whose full name matches `pattern`, keyed and sorted by file name."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if re.search(pattern, name)]
            members = {name.rpartition("/")[2]: archive.read(name) for name in names}
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise DataError(
            f"{path}: cannot be read as a zip archive ({error}). Delete it and download it again."
        ) from error
    if not members:
        raise DataError(f"{path}: no member's name matches {pattern}. Is it the right archive?")
    return dict(sorted(members.items()))
