"""Labelled sequence for training and testing site models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from splicewise.formats.dna import BREAK, Bases, reverse_complement
from splicewise.formats.files import PathLike, atomic_path
from splicewise.genome.motifs import SITES, Junctions, Site, find_candidates
from splicewise.genome.sequence import Genome
from splicewise.training.genes import Gene, merge_overlapping, overlapping_runs

FLANK = 1000  # unlabelled bases kept on each side of a gene, as context
# Marks: how surely a junction is used, in per cent. A donor's is positive, an acceptor's negative.
MAIN, MINOR, UNCERTAIN, UNLABELLED = 100, 70, 50, -128
SIGNS: dict[Site, int] = {"donor": 1, "acceptor": -1}
HUGE = 0.2  # of all real sites, in one group
KEPT_BACK = 0.08  # of the real sites, from the network of a deep model
_NONE = np.empty(0, np.int64)


@dataclass(frozen=True)
class Examples:
    """Sense-strand records packed into one array, each followed by a BREAK.

    `true` and `false` hold sorted junctions of candidates (GT, GC or AG). A candidate in
    neither is unlabelled. `marks` labels the junction before each base of a whole gene, whatever
    its motif. The other arrays have an entry for each record.
    """

    bases: Bases
    true: dict[Site, Junctions]
    false: dict[Site, Junctions]
    starts: Junctions
    groups: NDArray[np.int64]  # records that share sequence share a group
    complete: NDArray[np.bool_]  # a whole gene with all its sites labelled, not a window
    sources: NDArray[np.str_]
    marks: NDArray[np.int8]

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts, append=len(self.bases)) - 1

    def record_of(self, junctions: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted(self.starts, np.asarray(junctions), "right") - 1

    def count(self, junctions: Junctions) -> NDArray[np.intp]:
        """How many of the sorted junctions each record holds."""
        return np.diff(np.searchsorted(junctions, self.starts), append=len(junctions))

    def within(self, records: NDArray[np.bool_], junctions: Junctions) -> NDArray[np.bool_]:
        """Which of the sorted junctions lie in the marked records."""
        return np.repeat(records, self.count(junctions))

    def subset(self, keep: NDArray[np.bool_]) -> Self:
        """The records for which `keep` is true."""
        sizes = self.lengths + 1
        shifts = np.cumsum(sizes * ~keep)

        def moved(junctions: Junctions) -> Junctions:
            counts = self.count(junctions)
            return junctions[np.repeat(keep, counts)] - np.repeat(shifts[keep], counts[keep])

        kept = np.repeat(keep, sizes)
        return type(self)(
            self.bases[kept],
            {site: moved(self.true[site]) for site in SITES},
            {site: moved(self.false[site]) for site in SITES},
            (self.starts - shifts)[keep],
            self.groups[keep],
            self.complete[keep],
            self.sources[keep],
            self.marks[kept],
        )

    @classmethod
    def join(cls, parts: Sequence["Examples"], share_groups: bool = False) -> Self:
        """All records in order. Each part keeps groups of its own, unless `share_groups`."""
        offsets = np.cumsum([0, *(len(part.bases) for part in parts)])
        spans = [0 if share_groups else part.groups.max(initial=-1) + 1 for part in parts]

        def chained(arrays: list[Junctions], shifts: Junctions = offsets) -> Junctions:
            return np.concatenate([a + shift for a, shift in zip(arrays, shifts, strict=False)])

        return cls(
            np.concatenate([part.bases for part in parts]),
            {site: chained([part.true[site] for part in parts]) for site in SITES},
            {site: chained([part.false[site] for part in parts]) for site in SITES},
            chained([part.starts for part in parts]),
            chained([part.groups for part in parts], np.cumsum([0, *spans])),
            np.concatenate([part.complete for part in parts]),
            np.concatenate([part.sources for part in parts]),
            np.concatenate([part.marks for part in parts]),
        )

    def linked(self, groups: NDArray[np.int64], keys: NDArray) -> Self:
        """With those of `groups` merged that share a key."""
        _, first, key_of = np.unique(keys, return_index=True, return_inverse=True)
        size = self.groups.max() + 1
        links = coo_array((np.ones(len(keys)), (groups[first][key_of], groups)), (size, size))
        merged = connected_components(links, directed=False)[1].astype(np.int64)
        return replace(self, groups=merged[self.groups])

    def split(self, share: float, seed: int) -> tuple[Self, Self]:
        """Training examples, and about `share` of the true sites held out, in whole groups."""
        held = self._shuffled(np.random.default_rng(seed)) < share
        return self.subset(~held), self.subset(held)

    def folds(self, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
        """A fold for each record, with whole groups in each."""
        return (self._shuffled(rng) * count).astype(np.intp)

    def _shuffled(self, rng: np.random.Generator) -> NDArray[np.float64]:
        """A place from 0 to 1 for each record's group, with the genes' sites evenly spread."""
        _, group_of = np.unique(self.groups, return_inverse=True)
        sites = np.bincount(group_of, self.complete * self.count(self.true["donor"]))
        order = rng.permutation(len(sites))
        # A huge group goes last, so that it cannot crowd the others out of a small share.
        order = order[np.argsort(sites[order] > HUGE * sites.sum(), kind="stable")]
        places = np.empty(len(sites))
        places[order] = (np.cumsum(sites[order]) - sites[order] / 2) / max(sites.sum(), 1)
        return np.where(sites > 0, places, rng.random(len(sites)))[group_of]

    def save(self, path: PathLike) -> None:
        """Write a working file for a later step. Compressing would cost more than making it."""
        arrays = {name: array for name, array in vars(self).items() if not isinstance(array, dict)}
        for label, junctions in (("true", self.true), ("false", self.false)):
            arrays |= {f"{label}.{site}": junctions[site] for site in SITES}
        with atomic_path(path) as partial, partial.open("wb") as stream:
            np.savez(stream, **arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with np.load(path) as archive:
            arrays = dict(archive)
        true, false = (
            {site: arrays.pop(f"{label}.{site}") for site in SITES} for label in ("true", "false")
        )
        return cls(true=true, false=false, **arrays)


def from_gene(
    bases: Bases,
    span: tuple[int, int],
    sites: dict[Site, Junctions],
    group: int,
    source: str,
    minor: Junctions = _NONE,
    uncertain: Junctions = _NONE,
) -> Examples:
    """One gene on its sense strand. Every other candidate inside `span` is false."""
    candidates = {site: find_candidates(bases, site) for site in SITES}
    marks = np.full(len(bases) + 1, UNLABELLED, np.int8)
    marks[span[0] + 1 : span[1]] = 0
    doubtful = _kinds_of(np.sort(uncertain), candidates)
    true, false = {}, {}
    for site in SITES:
        for junctions, mark in (
            (doubtful[site], UNCERTAIN),
            (sites[site], MAIN),
            (np.intersect1d(sites[site], minor), MINOR),
        ):
            inside = np.asarray(junctions, np.int64)
            inside = inside[(inside > span[0]) & (inside < min(span[1], len(bases)))]
            marks[inside] = SIGNS[site] * mark
        labelled = candidates[site][marks[candidates[site]] != UNLABELLED]
        real = np.isin(labelled, sites[site])
        true[site] = labelled[real]
        false[site] = labelled[~real & (marks[labelled] != SIGNS[site] * UNCERTAIN)]
    return Examples(
        np.append(bases, np.uint8(BREAK)),
        true,
        false,
        np.zeros(1, np.int64),
        np.array([group]),
        np.array([True]),
        np.array([source]),
        marks,
    )


def _kinds_of(junctions: Junctions, candidates: dict[Site, Junctions]) -> dict[Site, Junctions]:
    """Sorted exon ends by their motif. At AG|GT, one that closely follows another is the donor."""
    donor, acceptor = (np.isin(junctions, candidates[site]) for site in SITES)
    donor &= ~acceptor | (np.diff(junctions, prepend=-1000) < 500)
    return {"donor": junctions[donor], "acceptor": junctions[acceptor & ~donor]}


def from_genome(
    genome: Genome, genes: list[Gene], source: str = "genes", flank: int = FLANK
) -> Examples:
    """A record for each gene. Contigs must be named as in the genome."""
    records, families = [], []
    for group, run in enumerate(overlapping_runs(merge_overlapping(genes))):
        for gene in run:
            start = max(gene.start - flank, 0)
            bases = genome.fetch(gene.contig, start, gene.end + flank)
            origin = start if gene.strand > 0 else start + len(bases)
            low, high = sorted(gene.strand * (edge - origin) for edge in (gene.start, gene.end))
            sites = {site: gene.strand * (gene.sites[site] - origin) for site in SITES}
            others = (gene.strand * (at - origin) for at in (gene.minor, gene.uncertain))
            sense = bases if gene.strand > 0 else reverse_complement(bases)
            records.append(from_gene(sense, (max(low, 0), high), sites, group, source, *others))
            families += [(group, family) for family in gene.families]
    examples = Examples.join(records, share_groups=True)
    if not families:
        return examples
    groups, names = zip(*families, strict=True)
    return examples.linked(np.array(groups), np.array(names))


def from_windows(
    windows: Bases, junction: int, site: Site, real: bool, groups: NDArray[np.int64], source: str
) -> Examples:
    """A record for each row, labelled at `junction` alone, if a candidate lies there."""
    count, length = windows.shape
    bases = np.column_stack([windows, np.full(count, BREAK, np.uint8)]).ravel()
    starts = np.arange(count) * (length + 1)
    candidates = find_candidates(bases, site)
    none = dict.fromkeys(SITES, np.empty(0, np.int64))
    labelled = {**none, site: candidates[candidates % (length + 1) == junction]}
    true, false = (labelled, none) if real else (none, labelled)
    whole, sources = np.zeros(count, bool), np.full(count, source)
    marks = np.full(len(bases), UNLABELLED, np.int8)
    return Examples(bases, true, false, starts, groups, whole, sources, marks)
