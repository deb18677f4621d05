"""Finds and scores splice sites on both strands of any amount of sequence."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from splicewise.errors import UsageError
from splicewise.formats.dna import BREAK, C, reverse_complement
from splicewise.formats.fasta import Sequences
from splicewise.formats.files import PathLike
from splicewise.formats.site_output import (
    COLUMNS,
    KINDS,
    LAYOUTS,
    MOTIF_SHIFT,
    SPSC_ABSENT,
    SiteFormat,
    Sites,
)
from splicewise.genome.motifs import SITES, Site
from splicewise.parallel import ordered_map
from splicewise.sites.chunks import WHOLE, Chunk, read_chunks
from splicewise.sites.models.base import Calibration, SiteModel
from splicewise.sites.models.registry import load_model

if TYPE_CHECKING:
    import pandas as pd

CHUNK_SIZE = 1 << 20
EVERY_CANDIDATE = -math.inf


class Tally(NamedTuple):
    records: int = 0
    bases: int = 0
    candidates: int = 0
    unscorable: int = 0
    reported: int = 0


def scan(
    sequences: Sequences,
    model: PathLike | SiteModel = "context",
    min_score: float | None = None,
    threads: int = 1,
) -> "pd.DataFrame":
    """The sites of a file, of its content as bytes, of sequences by name, or of SeqRecords.

    Without `min_score`, the model's own cut-offs apply. `-math.inf` gives every GT, GC and AG,
    with NaN where one cannot be scored.

    >>> sites = scan({"example": "TTCCAGGTAAGTCC"}, model="maxent")
    >>> sites[["contig", "junction", "strand", "site", "motif"]].values.tolist()
    [['example', 6, '+', 'donor', 'GT']]
    """
    import pandas as pd

    loaded = load_model(model)
    cutoffs = _cutoffs(loaded, min_score)
    strands, kinds, motifs = np.array(KINDS, object).T

    def frame(chunk: Chunk) -> pd.DataFrame:
        sites = _scan_chunk(chunk, loaded, cutoffs)[0]
        contigs = np.array(sites.batch.record_names(), object)[sites.record]
        values = (
            *(contigs, sites.junction, strands[sites.kind], kinds[sites.kind]),
            *(sites.score, sites.probability, motifs[sites.kind]),
        )
        return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)))

    chunks = read_chunks(sequences, loaded.scan_reach, CHUNK_SIZE)
    table = pd.concat(ordered_map(frame, chunks, threads), ignore_index=True)
    return table.astype(dict.fromkeys(("contig", "strand", "site", "motif"), str))


def write_scan(
    sequences: Sequences,
    output: BinaryIO,
    model: PathLike | SiteModel = "context",
    min_score: float | None = None,
    format: SiteFormat = "tsv",
    threads: int = 1,
    progress: Callable[[Tally], None] | None = None,
    span: range = WHOLE,
) -> Tally:
    """`scan` to a stream, in constant memory. `span` is one of `chunks.equal_spans`."""
    loaded, layout = load_model(model), LAYOUTS[format]
    cutoffs = _cutoffs(loaded, min_score, format)

    def rows(chunk: Chunk) -> tuple[bytes, Tally]:
        sites, tally = _scan_chunk(chunk, loaded, cutoffs, layout.by_motif)
        return layout.format(sites), tally

    total = Tally()
    header = layout.header if 0 in span else b""  # waits until the input proves readable
    chunks = read_chunks(sequences, loaded.scan_reach, CHUNK_SIZE, span)
    for text, tally in ordered_map(rows, chunks, threads):
        output.writelines([header, text])
        header, total = b"", Tally(*map(sum, zip(total, tally, strict=True)))
        if progress:
            progress(total)
    return total


def _cutoffs(
    model: SiteModel, min_score: float | None, format: SiteFormat = "tsv"
) -> dict[Site, float]:
    if min_score is not None:
        if math.isnan(min_score):
            raise UsageError("the minimum score must be a number")
        return dict.fromkeys(SITES, min_score)
    if format != "spsc":
        return {site: model.calibration[site].threshold for site in SITES}
    # Every site that rounds to more than the aligners assume for one that is left out
    least = (SPSC_ABSENT + 0.5) / 2 * math.log(2)
    return {
        site: (least + _background_odds(each) - each.intercept) / each.slope
        for site, each in model.calibration.items()
    }


def _background_odds(calibration: Calibration) -> float:
    return math.log(calibration.background / (1 - calibration.background))


def _scan_chunk(
    chunk: Chunk, model: SiteModel, cutoffs: Mapping[Site, float], by_motif: bool = False
) -> tuple[Sites, Tally]:
    """The chunk's own sites in order of their junctions, or of their dinucleotides."""
    forward = chunk.batch.bases
    candidates = unscorable = 0
    parts = []
    for strand, bases in (("+", forward), ("-", reverse_complement(forward))):
        for site, (junctions, scores) in model.scan_strand(bases).items():
            kind = KINDS.index((strand, site, "GT" if site == "donor" else "AG"))
            shift = MOTIF_SHIFT[kind] * by_motif
            start, end = chunk.start - shift, chunk.end - shift
            if strand == "-":
                start, end = len(bases) + 1 - end, len(bases) + 1 - start
            own = slice(*np.searchsorted(junctions, [start, end]))
            junctions, scores = junctions[own], scores[own]
            candidates += len(scores)
            unscorable += int(np.count_nonzero(np.isnan(scores)))
            if cutoffs[site] != EVERY_CANDIDATE:
                kept = np.flatnonzero(scores >= cutoffs[site])
                junctions, scores = junctions[kept], scores[kept]
            kinds = np.full(len(scores), kind)
            if site == "donor":
                kinds += bases[junctions + 1] == C
            if strand == "-":
                junctions, kinds, scores = len(bases) - junctions[::-1], kinds[::-1], scores[::-1]
            fit = model.calibration[site]
            bits = (fit.slope * scores + (fit.intercept - _background_odds(fit))) / math.log(2)
            parts.append(
                (junctions + shift, junctions, kinds, scores, fit.probability(scores), bits)
            )
    keys, *columns = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")
    junctions, *columns = (column[order] for column in columns)
    starts = chunk.batch.starts
    counts = np.diff(np.searchsorted(keys[order], starts), append=len(keys))
    records = np.repeat(np.arange(len(starts)), counts)
    own_bases = forward[chunk.start : chunk.end]
    breaks = int(np.count_nonzero(own_bases == BREAK))
    tally = Tally(breaks, len(own_bases) - breaks, candidates, unscorable, len(keys))
    return Sites(chunk.batch, records, junctions - starts[records], *columns), tally
