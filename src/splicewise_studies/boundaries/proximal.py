"""Real splice sites and the false ones within 50 nt of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splicewise.exons.candidates import WINDOW
from splicewise.exons.rivals import NEARBY
from splicewise.formats.dna import Bases, N, T
from splicewise.genome.motifs import Junctions, Site, Window, cut_windows, find_candidates
from splicewise.training.examples import Examples


@dataclass(frozen=True)
class ProximalSites:
    """GT donors or AG acceptors, in order, on packed sense-strand sequence."""

    bases: Bases
    junctions: Junctions
    real: NDArray[np.bool_]
    groups: NDArray[np.int64]  # the gene

    def __getitem__(self, rows: NDArray) -> "ProximalSites":
        return ProximalSites(self.bases, self.junctions[rows], self.real[rows], self.groups[rows])

    def windows(self, window: Window = WINDOW) -> Bases:
        return cut_windows(self.bases, self.junctions, window)

    def fitting(self, window: Window) -> "ProximalSites":
        """The sites whose window lies within its record and holds no N."""
        return self[self.windows(window).max(axis=1) < N]


def proximal_sites(examples: Examples, site: Site) -> ProximalSites:
    """Each real site, and every other GT or AG that lies wholly within 50 bases of one.

    A site that any isoform uses is real. In a window with one labelled site, as HS3D's are, all
    the others count as false.
    """
    junctions = find_candidates(examples.bases, site)
    if site == "donor":
        junctions = junctions[examples.bases[junctions + 1] == T]
    true = np.intersect1d(examples.true[site], junctions, assume_unique=True)
    motifs = junctions - (2 if site == "acceptor" else 0)
    first = np.searchsorted(motifs, true - NEARBY)
    last = np.searchsorted(motifs, true + NEARBY - 2, "right")
    anchor = np.repeat(np.arange(len(true)), last - first)
    near = junctions[np.arange(len(anchor)) + (last - np.cumsum(last - first))[anchor]]
    near = np.unique(near[examples.record_of(near) == examples.record_of(true)[anchor]])
    groups = examples.groups[examples.record_of(near)]
    return ProximalSites(examples.bases, near, np.isin(near, true), groups).fitting(WINDOW)
