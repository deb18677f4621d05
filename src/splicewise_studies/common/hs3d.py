"""HS3D, the Homo Sapiens Splice Sites Dataset (Pollastro and Rampone 2002)."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.archives import read_members
from splicewise.formats.dna import CODES, INVALID, Bases
from splicewise.formats.files import PathLike

FLANK = 70
_RECORD = re.compile(rb"^([^\s(]+) *\(.*\) *:(.*)", re.MULTILINE)


class Hs3d(NamedTuple):
    """Sites of one file: a row of `windows` has `FLANK` bases on each side of the junction."""

    windows: Bases
    loci: NDArray[np.str_]
    records: int  # Includes a last record that is cut short, which `windows` leaves out.


def read_hs3d(path: PathLike) -> Hs3d:
    """Read one of HS3D's archives, such as `EI_true.zip`."""
    text = b"\n".join(read_members(path, r"\.seq(\.\d+)?$").values())
    records = [(locus, sequence.strip()) for locus, sequence in _RECORD.findall(text)]
    # The files of false sites were split by size, in the middle of a record.
    whole = records[:-1] if records and len(records[-1][1]) < 2 * FLANK else records
    if not whole:
        raise DataError(f"{path}: found no HS3D record, such as 'AB000381 ( 1,2,2): CTCC...'.")
    loci, sequences = zip(*whole, strict=True)
    faulty = np.fromiter(map(len, sequences), dtype=np.intp) != 2 * FLANK
    if not faulty.any():
        windows = CODES[np.frombuffer(b"".join(sequences), np.uint8)].reshape(-1, 2 * FLANK)
        faulty = (windows == INVALID).any(axis=1)
    if faulty.any():
        raise DataError(f"{path}: record {faulty.argmax() + 1} is not {2 * FLANK} bases of DNA.")
    return Hs3d(windows, np.array(loci).astype(str), len(records))
