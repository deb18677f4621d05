"""The splice sites that a file's features claim, placed on a genome."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from splicewise.exons import packing
from splicewise.formats.annotation import Intervals
from splicewise.formats.dna import A, Bases, C, G, N, T, reverse_complement
from splicewise.genome.motifs import Junctions, Window, cut_windows
from splicewise.genome.sequence import Genome

_LONGEST_GAP = 1000  # reading through a shorter gap costs less than another fetch
CONTIG_SHIFT = 37  # a contig and a junction share one sortable integer


def motif_code(first: int | NDArray, second: int | NDArray) -> int | NDArray:
    """A dinucleotide as one number, with N as a fifth base."""
    return first * (N + 1) + second


GT, GC, AG, AT, AC, NN = (motif_code(*p) for p in ((G, T), (G, C), (A, G), (A, T), (A, C), (N, N)))
MOTIFS = [first + second for first in "ACGTN" for second in "ACGTN"]


@dataclass(frozen=True)
class Boundaries:
    """Both ends of some intervals: rows `2 * i` and `2 * i + 1` are the ends of interval `i`."""

    contigs: list[str | None]  # the genome's name for each contig, if it has it
    contig: NDArray[np.int64]
    junction: Junctions
    strand: NDArray[np.int8]
    opens: NDArray[np.bool_]  # an intron lies to the right
    feature: NDArray[np.int64]
    wrapped: NDArray[np.bool_]  # lies across the origin of a circular contig

    @property
    def acceptor(self) -> NDArray[np.bool_]:
        return self.opens == (self.strand < 0)

    @property
    def placed(self) -> NDArray[np.bool_]:
        return (
            np.array([name is not None for name in self.contigs], bool)[self.contig] & ~self.wrapped
        )

    @property
    def of_intron(self) -> NDArray[np.bool_]:
        return np.repeat(self.opens[::2], 2)

    @classmethod
    def of(
        cls, contigs: list[str | None], intervals: Intervals, is_intron: NDArray[np.bool_]
    ) -> "Boundaries":
        return cls(
            contigs,
            contig=np.repeat(intervals.contig, 2),
            junction=np.column_stack([intervals.start, intervals.end]).ravel(),
            strand=np.repeat(intervals.strand, 2),
            opens=np.column_stack([is_intron, ~is_intron]).ravel(),
            feature=np.repeat(intervals.transcript, 2),
            wrapped=np.zeros(2 * len(intervals), bool),
        )


def partner(values: NDArray) -> NDArray:
    """For each boundary, the value of its interval's other end."""
    return values.reshape(-1, 2)[:, ::-1].ravel()


def gather(
    boundaries: Boundaries, chosen: NDArray[np.bool_], genome: Genome, margin: int
) -> Iterator[tuple[Bases, NDArray[np.intp], Junctions]]:
    """Yield packed forward-strand sequence, the rows that lie in it, and their junctions there."""
    rows = np.flatnonzero(chosen)
    keys = (boundaries.contig[rows] << CONTIG_SHIFT) + boundaries.junction[rows]
    order = np.argsort(keys)
    rows, keys = rows[order], keys[order]
    opens = np.ones(len(rows), bool)
    opens[1:] = (np.diff(keys) > _LONGEST_GAP) | (np.diff(keys // packing.PACK_SIZE) > 0)
    edges, junctions = np.append(np.flatnonzero(opens), len(rows)), boundaries.junction[rows]
    contigs = np.array(boundaries.contigs, object)[boundaries.contig[rows[opens]]].tolist()
    starts, ends = junctions[opens], junctions[edges[1:] - 1]
    for bases, regions, shifts in packing.pack_regions(genome, contigs, starts, ends, margin):
        own = edges[regions.start : regions.stop + 1]
        inside = slice(own[0], own[-1])
        yield bases, rows[inside], junctions[inside] + np.repeat(shifts, np.diff(own))


def read_motifs(bases: Bases, junctions: Junctions, opens: NDArray, minus: NDArray) -> NDArray:
    """The code of the intron's two bases at each junction, read on the given strand."""
    around = cut_windows(bases, junctions, Window(2, 2))
    pair = np.where(opens[:, None], around[:, 2:], around[:, :2])
    pair = np.where(minus[:, None], reverse_complement(pair), pair)
    return np.asarray(motif_code(pair[:, 0], pair[:, 1]))


def is_canonical(motif: NDArray, acceptor: NDArray | bool, with_gc: bool = True) -> NDArray:
    return np.where(acceptor, motif == AG, (motif == GT) | (with_gc & (motif == GC)))


def motif_votes(boundaries: Boundaries, chosen: NDArray[np.bool_], genome: Genome) -> NDArray:
    """How well each chosen boundary's motif fits, from 0 to 1: a row for + and one for -."""
    motifs = np.full((2, len(chosen)), NN, np.int8)
    for bases, rows, junctions in gather(boundaries, chosen, genome, margin=2):
        for minus in (0, 1):
            on_minus = np.full(len(rows), bool(minus))
            motifs[minus, rows] = read_motifs(bases, junctions, boundaries.opens[rows], on_minus)
    votes = np.zeros(motifs.shape, np.float32)
    for minus, motif in enumerate(motifs):
        acceptor = boundaries.opens == minus
        # GC turns up by chance as often as GT, and is a hundred times rarer at donors.
        votes[minus] = is_canonical(motif, acceptor) / (1 + (motif == GC))
        at_ac = motif == np.where(acceptor, AC, AT)
        votes[minus, at_ac & partner(at_ac) & boundaries.of_intron] = 0.7
    return votes


def infer_strands(boundaries: Boundaries, genome: Genome) -> Boundaries:
    """Give each feature without a strand the one on which more of its ends have their motif."""
    unknown = (boundaries.strand == 0) & boundaries.placed
    if not unknown.any():
        return boundaries
    plus, minus = motif_votes(boundaries, unknown, genome)
    inferred = np.sign(np.bincount(boundaries.feature, plus - minus)).astype(np.int8)
    strand = np.where(boundaries.strand == 0, inferred[boundaries.feature], boundaries.strand)
    return replace(boundaries, strand=strand)
