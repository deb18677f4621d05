"""Evidence on introns from outside their sequence: length, reads and a reference annotation."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.exons.boundaries import CONTIG_SHIFT
from splicewise.exons.check.claims import Claims
from splicewise.formats.annotation import Intervals, Source
from splicewise.formats.annotation.junctions import Support
from splicewise.genome.fit import check_fit
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts, read_transcripts

CLASSES = ("known", "new_pairing", "new")
KNOWN, NEW_PAIRING, NEW = range(3)
SHORTEST = 20  # in a transcript, a smaller gap mends a reading frame and is not spliced
LONGEST = 3_000_000  # human introns reach 1.2 Mb
# The log odds against an intron of each length. These are set by hand, for any species.
_LENGTHS = {SHORTEST - 1: 50, SHORTEST: 2, 50: 0, 100_000: 0, 1_200_000: 3, LONGEST: 8}
_OVERHANG = 25  # bases; a longer one says no more
_MANY = 10  # reads
_OUTNUMBERED = 10  # times; real isoforms are often far rarer, so a higher ratio says no more


class ReadWeights(NamedTuple):
    """Natural log odds for a junction. `benchmarks/check_weights.py` fits all but the last."""

    single: float = 1.5  # it has one read, with a full overhang
    reads: float = 1.4  # for each factor e in its reads, up to `_MANY`
    sharing: float = -1.0  # for each factor e by which a junction at one of its sites has more
    overhang: float = 1.5  # for each factor e in its overhang
    no_overhang: float = -1.9  # the file gives none
    many: float = 2.0  # for each factor e beyond `_MANY`, so that thousands outweigh any site


READ_WEIGHTS = ReadWeights()


def length_evidence(length: NDArray) -> NDArray[np.float64]:
    logs = np.log(list(_LENGTHS))
    return -np.interp(np.log(length), logs, list(_LENGTHS.values()), right=50)


def read_terms(spans: Intervals, support: Support) -> NDArray[np.float64]:
    """What each of `ReadWeights` multiplies, in a row for each junction; 0 if nothing is known."""
    reads, overhang = np.nan_to_num(support.reads).clip(1), support.overhang.clip(1, _OVERHANG)
    left, right = ((spans.contig << CONTIG_SHIFT) + end for end in (spans.start, spans.end))
    most = np.maximum(_most_at(left, reads), _most_at(right, reads))
    columns = (
        np.ones(len(reads)),
        np.log(reads.clip(max=_MANY)),
        np.log((most / reads).clip(max=_OUTNUMBERED)),
        np.nan_to_num(np.log(overhang / _OVERHANG)),
        np.isnan(overhang),
        np.log(reads.clip(_MANY) / _MANY),
    )
    return np.column_stack(columns) * ~np.isnan(support.reads)[:, None]


def _most_at(places: NDArray[np.int64], reads: NDArray) -> NDArray[np.float64]:
    distinct, group = np.unique(places, return_inverse=True)
    most = np.zeros(len(distinct))
    np.maximum.at(most, group, reads)
    return most[group]


class Known(NamedTuple):
    """What a reference annotation has of the claims."""

    sites: NDArray[np.bool_]  # for each boundary
    classes: NDArray[np.int8]  # for each span, an index into `CLASSES`


def compare(claims: Claims, reference: Source | Transcripts, genome: Genome) -> Known:
    """An intron is known if the reference has it, and a lone exon if it has both of its sites."""
    genes = read_transcripts(reference).on_genome(genome)
    owner, start, end = genes.introns()
    if not len(owner):
        raise DataError(f"{genes.source} has no introns; give transcripts as the reference")
    check_fit(genes, genome)
    boundaries, numbers = claims.boundaries, {name: at for at, name in enumerate(genes.contigs)}
    contig = np.array([numbers.get(name or "", -1) for name in boundaries.contigs])
    places = (contig[boundaries.contig] << CONTIG_SHIFT) + boundaries.junction
    sites, whole = np.zeros(len(places), bool), np.zeros(len(claims.spans), bool)
    for strand in (1, -1):
        # What has no strand may be on either.
        theirs, ours = genes.strand[owner] != -strand, claims.spans.strand != -strand
        shift = genes.contig[owner[theirs]] << CONTIG_SHIFT
        left, right = shift + start[theirs], shift + end[theirs]
        found = np.where(boundaries.opens, np.isin(places, left), np.isin(places, right))
        sites |= found & ours.repeat(2)
        pairs = pl.DataFrame({"left": places[::2], "right": places[1::2]}).with_row_index()
        listed = pl.DataFrame({"left": left, "right": right})
        rows = pairs.join(listed, on=["left", "right"], how="semi")["index"].to_numpy()
        whole[rows] |= ours[rows]
    both = sites.reshape(-1, 2).all(axis=1)
    known = np.where(claims.is_intron, whole, both)
    return Known(sites, np.select([known, both], [KNOWN, NEW_PAIRING], NEW).astype(np.int8))
