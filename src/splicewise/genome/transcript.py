"""One transcript: its exons, its coding part and its names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Transcript:
    """Every position is a junction of the forward strand, and arrays ascend on either strand.

    >>> exons = np.array([[10, 20], [30, 40], [50, 60]])
    >>> t = Transcript("NM_1", 2, "GENE", "GENE", "chr1", -1, exons, cds=(15, 54))
    >>> t.name, t.length, t.cds_length, t.donors, t.acceptors
    ('NM_1.2', 30, 19, array([30, 50]), array([20, 40]))
    """

    id: str  # without the version
    version: int | None
    gene: str  # the symbol, or the gene's identifier where the file has none
    gene_id: str
    contig: str
    strand: int  # 1, -1, or 0 where the file gives none
    exons: NDArray[np.int64]  # a row of start and end for each
    cds: tuple[int, int] | None = None  # with the stop codon
    tags: frozenset[str] = frozenset()
    cds_phase: int = 0  # coding bases before the first whole codon, if the CDS lacks its start

    @property
    def name(self) -> str:
        """The id with its version, as users write it."""
        return self.id if self.version is None else f"{self.id}.{self.version}"

    @property
    def start(self) -> int:
        return int(self.exons[0, 0])

    @property
    def end(self) -> int:
        return int(self.exons[-1, 1])

    @property
    def introns(self) -> NDArray[np.int64]:
        """A row of start and end for each."""
        return self.exons.ravel()[1:-1].reshape(-1, 2)

    @property
    def donors(self) -> NDArray[np.int64]:
        """One for each intron. A transcript without a strand is read forwards."""
        return self.introns[:, int(self.strand < 0)]

    @property
    def acceptors(self) -> NDArray[np.int64]:
        return self.introns[:, int(self.strand >= 0)]

    @property
    def length(self) -> int:
        """Bases of the spliced RNA."""
        return int(np.diff(self.exons).sum())

    @property
    def cds_length(self) -> int:
        return int(np.diff(self.exons.clip(*self.cds)).sum()) if self.cds else 0
