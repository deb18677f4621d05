"""Find the internal exons of a genome, and check their boundaries."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import UsageError
from splicewise.exons import packing
from splicewise.exons.boundaries import CONTIG_SHIFT, Boundaries
from splicewise.exons.finder import DEFAULT_PRIOR, ExonFinder, limit_overlaps, load_finder
from splicewise.exons.judges import (
    DEFAULT_MODEL,
    FALSE,
    REAL,
    UNDECIDED,
    VERDICTS,
    Model,
    load_judge,
)
from splicewise.exons.signals import REACH
from splicewise.exons.verdicts import judge_boundaries, strand_labels
from splicewise.formats.annotation import Intervals
from splicewise.formats.columns import Column, Columns, take, to_frame
from splicewise.formats.dna import reverse_complement
from splicewise.formats.fasta import Sequences
from splicewise.formats.files import PathLike
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.sequence import Genome, as_genome
from splicewise.parallel import ordered_map

if TYPE_CHECKING:
    import pandas as pd

Strand = Literal["both", "+", "-"]
_STRANDS = {"both": (1, -1), "+": (1,), "-": (-1,)}
_PER_SITE = ("score", "verdict", "rule", "alternative")


@dataclass(frozen=True)
class Search:
    """The options of MZEF, and what to do with the check's verdicts."""

    strand: Strand = "both"
    prior: float = DEFAULT_PRIOR
    overlap: int = 0
    drop_false: bool = False

    def __post_init__(self) -> None:
        if self.strand not in _STRANDS:
            raise UsageError(f"the strand is {self.strand!r}; expected 'both', '+' or '-'")
        if not 0 < self.prior < 1:
            raise UsageError(f"the prior is {self.prior:g}; expected a probability, such as 0.02")
        if self.overlap < 0:
            raise UsageError(f"the overlap is {self.overlap}; expected a count of exons, 0 or more")


def _search(
    genome: Genome, finder: ExonFinder, search: Search, threads: int
) -> tuple[Intervals, NDArray[np.int64], NDArray[np.float64]]:
    """Every exon above the posterior 0.5, in order, with its phase and log odds."""
    size, lengths = packing.PACK_SIZE, np.array(list(genome.lengths.values()))
    counts = lengths // size + 1
    contig = np.repeat(np.arange(len(lengths)), counts)
    starts = size * (np.arange(len(contig)) - (np.cumsum(counts) - counts)[contig])
    ends = np.minimum(starts + size, lengths[contig])

    def search_pack(pack: packing.Pack) -> list[tuple[NDArray, ...]]:
        bases, regions, shifts = pack
        places = shifts + np.maximum(starts[regions] - REACH, 0)
        found = []
        for strand in _STRANDS[search.strand]:
            sense = bases if strand > 0 else reverse_complement(bases)
            hits = finder.find(sense, search.prior, search.overlap)
            left = hits.start if strand > 0 else len(bases) - hits.end
            local = np.searchsorted(places, left, "right") - 1
            region, start = regions.start + local, left - shifts[local]
            # An exon in a margin belongs to the region next door.
            own = (start >= starts[region]) & (start < ends[region])
            strands = np.full(len(start), strand, np.int8)
            columns = contig[region], start, start + hits.end - hits.start, strands, *hits[2:]
            found.append(tuple(column[own] for column in columns))
        return found

    names = np.array(list(genome.lengths), object)[contig].tolist()
    packs = packing.pack_regions(genome, names, starts, ends, REACH)
    parts = [part for found in ordered_map(search_pack, packs, threads) for part in found]
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.lexsort(columns[3::-1])
    on, start, end, strands, phase, log_odds = (column[order] for column in columns)
    numbers = np.arange(len(order))
    return Intervals(on, start, end, strands, numbers, numbers), phase, log_odds


def exon_columns(
    sequences: Sequences | Genome,
    search: Search,
    model: Model = DEFAULT_MODEL,
    keep: float | None = None,
    finder: PathLike | ExonFinder | None = None,
    threads: int = 1,
) -> Columns:
    """`find_exons`, with the result as columns."""
    judge, loaded = load_judge(model, keep), load_finder(finder)
    genome = as_genome(sequences)
    exons, phase, log_odds = _search(genome, loaded, search, threads)
    boundaries = Boundaries.of([*genome.lengths], exons, np.zeros(len(exons), bool))
    verdicts = judge_boundaries(boundaries, genome, judge, threads)
    both = verdicts.verdict.reshape(-1, 2)
    verdict = np.select([(both == FALSE).any(1), (both == REAL).all(1)], [FALSE, REAL], UNDECIDED)

    # Among overlapping exons, one that passes the check goes before a likelier one that fails it.
    best_first = np.lexsort((-log_odds, verdict == FALSE))
    shift = exons.contig << CONTIG_SHIFT
    allowed = min(search.overlap, len(exons))
    kept = limit_overlaps(exons.start + shift, exons.end + shift, best_first, allowed)
    rows = np.flatnonzero(kept & ~(search.drop_false & (verdict == FALSE)))
    exons = exons[rows]
    columns: dict[str, Column] = {
        "contig": Labels(exons.contig, list(genome.lengths)),
        "start": exons.start,
        "end": exons.end,
        "strand": strand_labels(exons.strand),
        "probability": Fixed(1 / (1 + np.exp(-log_odds[rows])), 3),
        "phase": phase[rows],
        "verdict": Labels(verdict[rows], VERDICTS),
    }
    per_site = verdicts.columns()
    for site, on_right in (("acceptor", exons.strand < 0), ("donor", exons.strand > 0)):
        columns |= {
            f"{site}_{name}": take(per_site[name], 2 * rows + on_right) for name in _PER_SITE
        }
    return columns


def find_exons(
    sequences: Sequences | Genome,
    model: Model = DEFAULT_MODEL,
    *,
    strand: Strand = "both",
    prior: float = DEFAULT_PRIOR,
    overlap: int = 0,
    drop_false: bool = False,
    keep: float | None = None,
    finder: PathLike | ExonFinder | None = None,
    threads: int = 1,
) -> "pd.DataFrame":
    """Predict internal coding exons of 18 to 999 nt, and check both boundaries of each.

    `sequences` is a FASTA file's path, its content as bytes, or a dict of sequences. `model` and
    `keep` are those of `check_boundaries`. `prior` is the share of candidates expected to be
    exons, and an exon is reported if at most `overlap` better ones overlap it. `start` and `end`
    are junctions, as in BED.

    >>> len(find_exons({"repeat": "CA" * 500}, model="published"))
    0
    """
    search = Search(strand, prior, overlap, drop_false)
    return to_frame(exon_columns(sequences, search, model, keep, finder, threads))
