"""Train the exon finder on whole genes."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.exons import signals
from splicewise.exons.finder import ExonFinder
from splicewise.exons.packing import SPACER, join
from splicewise.exons.signals import HEXAMERS, Signals, hexamer_codes, open_frames
from splicewise.formats.dna import Bases, reverse_complement
from splicewise.genome.motifs import SITES, Junctions, Site, cut_windows
from splicewise.training.examples import Examples
from splicewise.training.fitting import WINDOWS, fit_scorer

FOLDS = 3
FEWEST_EXONS = 100
SITE_METHOD = "mm1"
SITES_LOST = 0.005  # the share of real sites that is too weak to bound a candidate
PSEUDOCOUNT = 4.0  # for the average hexamer
_FALSE_SITES_PER_GENE = 400


class LabelledGene(NamedTuple):
    """One gene's sense strand, with spacers around it, and the sites of all its isoforms."""

    bases: Bases
    true: dict[Site, Junctions]
    false: dict[Site, Junctions]
    group: int

    def exons(self) -> tuple[Junctions, Junctions]:
        """Each acceptor and the next donor, unless another acceptor comes first."""
        sites, is_donor = self._in_order()
        opens = np.flatnonzero(~is_donor[:-1] & is_donor[1:])
        return sites[opens], sites[opens + 1]

    def introns(self) -> tuple[Junctions, Junctions]:
        sites, is_donor = self._in_order()
        opens = np.flatnonzero(is_donor[:-1] & ~is_donor[1:])
        return sites[opens], sites[opens + 1]

    def is_exon(self, starts: Junctions, ends: Junctions) -> NDArray[np.bool_]:
        """Whether both ends are real sites with no intron between them."""
        intron_starts, intron_ends = self.introns()
        unbroken = np.searchsorted(intron_starts, starts) >= np.searchsorted(intron_ends, ends)
        return np.isin(starts, self.true["acceptor"]) & np.isin(ends, self.true["donor"]) & unbroken

    def _in_order(self) -> tuple[Junctions, NDArray[np.bool_]]:
        sites = np.concatenate([self.true["donor"], self.true["acceptor"]])
        order = np.argsort(sites, kind="stable")
        return sites[order], order < len(self.true["donor"])


def labelled_genes(examples: Examples) -> list[LabelledGene]:
    """The whole genes among the examples."""
    genes, ends = [], examples.starts + examples.lengths
    for record in np.flatnonzero(examples.complete):
        start, end = examples.starts[record], ends[record]
        true, false = (
            {
                site: junctions[slice(*junctions.searchsorted([start, end]))] - start + SPACER
                for site, junctions in labels.items()
            }
            for labels in (examples.true, examples.false)
        )
        bases, _ = join([examples.bases[start:end]])
        genes.append(LabelledGene(bases, true, false, int(examples.groups[record])))
    return genes


def train_finder(genes: Sequence[LabelledGene]) -> ExonFinder:
    """Fit the signals, then a Gaussian to the features of real and of false candidates.

    Hexamer tables flatter the exons that they were counted on, so the Gaussians see features
    measured with signals from the other genes.
    """
    exon_count = sum(len(gene.exons()[0]) for gene in genes)
    groups, group_of = np.unique([gene.group for gene in genes], return_inverse=True)
    if exon_count < FEWEST_EXONS or len(groups) < 3 * FOLDS:
        raise DataError(
            f"training the exon finder takes at least {FEWEST_EXONS} internal exons in "
            f"{3 * FOLDS} separate genes, but there are {exon_count} in {len(groups)}"
        )
    classes: tuple[list[NDArray], list[NDArray]] = [], []
    for fold in range(FOLDS):
        held = group_of % FOLDS == fold
        measure = _fit_signals(list(compress(genes, ~held)))
        for gene in compress(genes, held):
            sense = measure.candidates(gene.bases)
            real = gene.is_exon(sense.start, sense.end)
            antisense = measure.candidates(reverse_complement(gene.bases))
            classes[0].extend([sense.features[~real], antisense.features])
            classes[1].append(sense.features[real])
    features = [np.concatenate(parts) for parts in classes]
    means = np.array([part.mean(axis=0) for part in features])
    return ExonFinder(_fit_signals(genes), means, np.array([np.cov(part.T) for part in features]))


def _fit_signals(genes: Sequence[LabelledGene]) -> Signals:
    scorers, floors = {}, {}
    for site in SITES:
        window = WINDOWS[SITE_METHOD][site]
        true = np.vstack([cut_windows(gene.bases, gene.true[site], window) for gene in genes])
        false = np.vstack([cut_windows(g.bases, _thin(g.false[site]), window) for g in genes])
        scorers[site] = fit_scorer(SITE_METHOD, site, true, false)
        floors[site] = float(np.nanquantile(scorers[site].score_windows(true), SITES_LOST))
    counts = np.zeros((4, HEXAMERS))
    for gene in genes:
        for row, codes in zip(counts, _hexamers_by_region(gene), strict=True):
            row += np.bincount(codes, minlength=HEXAMERS + 1)[:HEXAMERS]
    # Rare hexamers are drawn towards their share in introns, and so towards a score of zero.
    background = (counts[0] + 1) / (counts[0] + 1).sum()
    smoothed = counts[1:] + PSEUDOCOUNT * HEXAMERS * background
    exon, in_frame, branch = np.log2(smoothed / smoothed.sum(axis=1, keepdims=True) / background)
    # Complementing a hexamer counts its code down, and reversing it reverses the axes.
    in_exons = (exon + np.log2(background)).reshape((4,) * 6)
    strand = in_exons.ravel() - in_exons.T.ravel()[::-1]
    table = np.zeros((HEXAMERS + 1, 4), np.int32)
    columns = [signals.EXON, signals.STRAND, signals.FRAME, signals.BRANCH_SITE]
    table[:-1, columns] = np.rint(signals.SCALE * np.column_stack([exon, strand, in_frame, branch]))
    return Signals(scorers, floors, table)


def _thin(junctions: Junctions) -> Junctions:
    return junctions[:: len(junctions) // _FALSE_SITES_PER_GENE + 1]


def _hexamers_by_region(gene: LabelledGene) -> Iterator[NDArray[np.int16]]:
    """Hexamers of introns, of coding exons, in frame, and of the branch region."""
    codes = hexamer_codes(gene.bases)

    def within(starts: Junctions, ends: Junctions, step: int = 1) -> NDArray[np.int16]:
        parts = (codes[start : end - 5 : step] for start, end in zip(starts, ends, strict=True))
        return np.concatenate([codes[:0], *parts])

    yield within(*gene.introns())
    starts, ends = gene.exons()
    is_open = open_frames(gene.bases, starts) >= ends[:, None]
    yield within(starts[is_open.any(axis=1)], ends[is_open.any(axis=1)])
    # Where just one frame is open, it is the one that is read; no CDS annotation is needed.
    sure = is_open.sum(axis=1) == 1
    yield within((starts + is_open.argmax(axis=1))[sure], ends[sure], 3)
    acceptors = gene.true["acceptor"]
    yield within(acceptors - signals.BRANCH[0], acceptors - signals.BRANCH[1] + 6)
