"""Choose the boundaries to move, and hold back the moves that would harm a transcript."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.exons import verdicts
from splicewise.exons.check.run import Checked
from splicewise.exons.check.support import SHORTEST
from splicewise.exons.check.tables import site_columns
from splicewise.formats.annotation.moves import Edit
from splicewise.formats.columns import Columns, take
from splicewise.formats.dna import encode, reverse_complement
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.sequence import Genome
from splicewise.genome.transcript import Transcript
from splicewise.genome.transcripts import Transcripts

CERTAIN = 0.92  # the probability from which a site is taken for the one that was meant
OUTCOMES = (
    "moved",
    "left: an exon or intron would vanish",
    "left: the start or stop codon is too near",
    "left: the CDS would be out of frame",
    "left: the CDS would hold a stop codon",
)
MOVED, _VANISHES, _CDS_END, _FRAME, _STOP = range(len(OUTCOMES))
_STOPS = encode("TAATAGTGA").reshape(3, 3)


@dataclass(frozen=True)
class Corrections:
    rows: NDArray[np.intp]  # the boundaries whose real site is near certain
    outcome: NDArray[np.int64]  # for each, an index into `OUTCOMES`
    edits: dict[int, Edit]  # by the transcript's number

    def columns(self, checked: Checked) -> Columns:
        judged = checked.verdicts
        columns: Columns = {
            "feature": Labels(checked.claims.boundaries.feature, checked.claims.names),
            **site_columns(checked),
            "alternative": Fixed(judged.alternative, 0),
            "probability": Fixed(judged.alternative_probability, 3),
        }
        chosen = {name: take(column, self.rows) for name, column in columns.items()}
        return {**chosen, "outcome": Labels(self.outcome, OUTCOMES)}

    def summary(self) -> list[str]:
        moved, *left = np.bincount(self.outcome, minlength=len(OUTCOMES))
        held = [
            f"  {count:,} {why}" for count, why in zip(left, OUTCOMES[1:], strict=True) if count
        ]
        return [f"Corrections: {moved:,} made, {sum(left):,} held back", *held]


def correct(checked: Checked, genome: Genome) -> Corrections:
    """A transcript gets all its moves or none, because together they decide its frame."""
    claims, judged, boundaries = checked.claims, checked.verdicts, checked.claims.boundaries
    if claims.annotation is None or claims.kind == "junction" or claims.annotation.format == "mzef":
        raise DataError(
            f"{claims.source} cannot be corrected, only filtered; corrections need transcripts or "
            "exons in GTF, GFF3, BED or genePred"
        )
    sure = (judged.alternative_probability >= CERTAIN) & ~checked.evidence.gap
    # Moving one end of an AT-AC intron would leave no pair at all.
    sure &= ~judged.minor & (judged.ruling != verdicts.AT_AC)
    if checked.known:
        sure &= ~checked.known.sites
    rows, genes = np.flatnonzero(sure), Transcripts.from_annotation(claims.annotation)
    outcome, edits = np.zeros(len(rows), np.int64), {}
    numbers, firsts, counts = np.unique(
        boundaries.feature[rows], return_index=True, return_counts=True
    )
    for number, first, count in zip(numbers.tolist(), firsts, counts, strict=True):
        own = rows[first : first + count]
        contig = boundaries.contigs[boundaries.contig[own[0]]]
        old = replace(genes[number], contig=contig or "", strand=int(boundaries.strand[own[0]]))
        origins, targets = boundaries.junction[own], judged.alternative[own].astype(np.int64)
        new = replace(old, exons=old.exons.copy())
        new.exons.flat[old.exons.ravel().searchsorted(origins)] = targets
        outcome[first : first + count] = result = _outcome(old, new, genome)
        if result == MOVED:
            reframed = new.cds is not None and ((targets - origins) % 3).any()
            moves = dict(zip(origins.tolist(), targets.tolist(), strict=True))
            edits[number] = Edit(moves, partial(_phase, new) if reframed else None)
    return Corrections(rows, outcome, edits)


def _outcome(old: Transcript, new: Transcript, genome: Genome) -> int:
    before, after = np.diff(old.exons.ravel()), np.diff(new.exons.ravel())
    if (after < 1).any() or (after < np.minimum(before, SHORTEST))[1::2].any():
        return _VANISHES
    if old.cds is None or new.cds is None:
        return MOVED
    moved = old.exons != new.exons
    low, high = np.sort([old.exons[moved], new.exons[moved]], axis=0)
    if any(((low - 3 <= end) & (end <= high + 3)).any() for end in old.cds):
        return _CDS_END
    coding = new.exons.clip(*new.cds)
    if (coding == old.exons.clip(*old.cds)).all():
        return MOVED
    if (new.cds_length - old.cds_length) % 3 and (new.cds_length - new.cds_phase) % 3:
        return _FRAME
    bases = np.concatenate([genome.fetch(new.contig, *span) for span in coding.tolist()])
    bases = (reverse_complement(bases) if new.strand < 0 else bases)[new.cds_phase :]
    codons = bases[: len(bases) // 3 * 3].reshape(-1, 1, 3)[:-1]
    return _STOP if (codons == _STOPS).all(axis=2).any() else MOVED


def _phase(transcript: Transcript, start: int, end: int) -> int:
    """The bases before the first whole codon of the coding part of a piece."""
    low, high = transcript.cds or (0, 0)
    upstream = (min(end, high), high) if transcript.strand < 0 else (low, max(start, low))
    return (transcript.cds_phase - int(np.diff(transcript.exons.clip(*upstream)).sum())) % 3
