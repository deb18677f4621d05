"""GENIE's human genes (Reese, Kulp, Gentles and Ohler): sequences with their coding exons."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.archives import read_members
from splicewise.formats.dna import CODES, INVALID, Bases
from splicewise.formats.files import PathLike

_GENE = re.compile(rb"LOCUS +(\S+).*\nCDSjoin\((\d+\.\.\d+(?:,\d+\.\.\d+)*)\)")


class GenieGene(NamedTuple):
    """A gene on its sense strand. A row of `exons` is a start and an end, 0-based, half-open."""

    name: str
    bases: Bases
    exons: NDArray[np.int64]

    @property
    def donors(self) -> NDArray[np.int64]:
        return self.exons[:-1, 1]

    @property
    def acceptors(self) -> NDArray[np.int64]:
        return self.exons[1:, 0]


def read_genie(path: PathLike) -> list[GenieGene]:
    """Read the genes of `genie.zip`, in the order of their file names."""
    members = read_members(path, r"/Training Set/[^/]+\.(TXT|txt)$")
    return [_parse_gene(text, f"{path}, {name}") for name, text in members.items()]


def _parse_gene(text: bytes, where: str) -> GenieGene:
    header = _GENE.match(text)
    if header is None:
        raise DataError(f"{where}: expected a LOCUS line, then a CDSjoin(...) line.")
    bases = CODES[np.frombuffer(b"".join(text[header.end() :].split()), np.uint8)]
    exons = np.array(re.findall(rb"\d+", header[2]), dtype=np.int64).reshape(-1, 2)
    exons[:, 0] -= 1
    if (bases == INVALID).any() or exons.max() > len(bases):
        raise DataError(f"{where}: expected DNA that holds all the exons of the CDSjoin line.")
    return GenieGene(header[1].decode(), bases, exons)
