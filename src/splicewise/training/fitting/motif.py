"""Scoring dinucleotides other than GT and AG, which the published methods leave out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases, encode
from splicewise.genome.motifs import Site, Window
from splicewise.training.fitting.counts import Table, Term, base_counts, base_frequencies

CANONICAL: dict[Site, str] = {"donor": "GT", "acceptor": "AG"}

# Shares among real sites, roughly those of mammals, which stand in where the data are silent.
_GC_SHARE = 0.008
_OTHER_SHARE = 0.0001
_SHARE_WEIGHT = 2000
# The number of GC donors at which their own bases count as much as those of GT donors.
_GC_WEIGHT = 20


class SplitWindows(NamedTuple):
    """Windows taken apart into the intron's end dinucleotide and the flanks around it."""

    motifs: Bases
    flanks: Bases
    motif_positions: list[int]
    flank_positions: NDArray[np.intp]

    def flanks_of(self, motif: str) -> Bases:
        return self.flanks[(self.motifs == encode(motif)).all(axis=1)]


def split_motif(windows: Bases, site: Site, window: Window) -> SplitWindows:
    first = window.before - 2 * (site == "acceptor")
    motif = [first, first + 1]
    flanks = np.delete(np.arange(window.length), motif)
    return SplitWindows(windows[:, motif], windows[:, flanks], motif, flanks)


def motif_terms(site: Site, true: SplitWindows, false: SplitWindows) -> list[Term]:
    """Tables, in bits, that are zero for the canonical dinucleotide.

    Any other pays for its rarity among real sites. A GC donor, which needs a closer match to U1
    snRNA than a GT donor, also gains or loses by each flanking base.
    """
    counts = np.full((4, 4), _SHARE_WEIGHT * _OTHER_SHARE)
    canonical, gc = tuple(encode(CANONICAL[site])), tuple(encode("GC"))
    counts[canonical] = _SHARE_WEIGHT
    if site == "donor":
        counts[gc] = _SHARE_WEIGHT * _GC_SHARE
    np.add.at(counts, tuple(true.motifs.T), 1)
    terms: list[Term] = [(true.motif_positions, np.log2(counts / counts[canonical]))]
    if site == "acceptor" or not len(true.flanks_of("GC")):
        return terms
    for position, bits in zip(
        true.flank_positions, _gc_shift(true) - _gc_shift(false), strict=True
    ):
        table = np.zeros((4, 4, 4))
        table[gc] = bits
        positions = [*true.motif_positions, int(position)]
        terms.append((sorted(positions), table.transpose(np.argsort(positions))))
    return terms


def _gc_shift(windows: SplitWindows) -> Table:
    """Bits for each [position, base] that turn the distribution of GT flanks into that of GC."""
    gt, gc = windows.flanks_of("GT"), windows.flanks_of("GC")
    usual = base_frequencies(gt)
    ratio = (base_counts(gc) + _GC_WEIGHT * usual) / (len(gc) + _GC_WEIGHT) / usual
    # Positions depend on each other, so the reweighted distribution must be normalised again.
    total = ratio[np.arange(len(ratio)), gt].prod(axis=1).mean()
    return np.log2(ratio) - np.log2(total) / len(ratio)
