"""Reduces alleles to edits of the genome, so that every spelling of a variant is one edit."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.formats.dna import CODES, INVALID, Bases, N
from splicewise.genome.sequence import Genome
from splicewise.variants.excerpts import fetch_excerpts

MAX_ALLELE = 1_000_000
MAX_SHIFT = 1000  # an indel is followed along a repeat for this far, plus its own length
_DOT, _STAR, _OPEN, _CLOSE, _LESS, _MORE = b".*[]<>"


class Status(IntEnum):
    """Whether an allele was scored, or why not. The output has these names in lower case."""

    SCORED = 0
    NO_GENE = 1
    UNKNOWN_CONTIG = 2
    OUTSIDE_CONTIG = 3
    REF_MISMATCH = 4
    NO_ALT = 5
    SPANNING_DELETION = 6
    SYMBOLIC = 7
    BREAKEND = 8
    INVALID_ALLELE = 9
    AMBIGUOUS_BASE = 10
    NO_CHANGE = 11
    TOO_LONG = 12
    NEAR_GAP = 13


STATUS_NAMES = [status.name.lower() for status in Status]


@dataclass(frozen=True)
class Edits:
    """Each replaces the bases from junction `start` to `end` with others, as few as can be.

    An indel in a repeat is given at its leftmost place, and could lie up to `slack` bases further.
    """

    reference: Bases  # shared: excerpts of the genome around the edits
    inserted: Bases  # shared: the new bases of all edits
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    slack: NDArray[np.int64]
    inserted_at: NDArray[np.int64]
    inserted_length: NDArray[np.int64]
    shift: NDArray[np.int64]  # position + shift indexes `reference`
    contig_length: NDArray[np.int64]

    def __getitem__(self, rows: NDArray | slice) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[rows] for f in fields(self)[2:]})

    def new_bases(self, row: int) -> Bases:
        return self.inserted[self.inserted_at[row] :][: self.inserted_length[row]]

    @property
    def is_snv(self) -> NDArray[np.bool_]:
        return (self.end - self.start == 1) & (self.inserted_length == 1)


def find_edits(
    alleles: pl.DataFrame, genome: Genome, flank: int
) -> tuple[Edits, NDArray[np.int64]]:
    """An edit and a status for each allele; the edit is valid only where that is `SCORED`.

    `alleles` has `position`, `ref`, `alt`, and `chromosome`: the genome's name for the contig.
    """
    alleles = alleles.select(
        "chromosome", pl.col("position").fill_null(0), pl.col("ref", "alt").fill_null("")
    )
    text = np.frombuffer((alleles["ref"] + alleles["alt"]).str.join().item().encode(), np.uint8)
    ref_length, alt_length = (
        alleles[name].str.len_bytes().cast(pl.Int64).to_numpy() for name in ("ref", "alt")
    )
    alt_end = (ref_length + alt_length).cumsum()
    ref_end = alt_end - alt_length
    longer = np.maximum(ref_length, alt_length)
    names = alleles["chromosome"].unique().to_list()
    contig = alleles["chromosome"].cast(pl.Enum(names)).to_physical().cast(pl.Int64).to_numpy()
    start = alleles["position"].to_numpy() - 1
    contig_length = np.array([genome.lengths.get(name, -1) for name in names])[contig]
    end = start + ref_length
    status = np.select(
        [contig_length < 0, (start < 0) | (end > contig_length), longer > MAX_ALLELE],
        [Status.UNKNOWN_CONTIG, Status.OUTSIDE_CONTIG, Status.TOO_LONG],
    )
    leeway = np.where(ref_length == alt_length, 0, MAX_SHIFT + longer)
    low, high = np.maximum(start - leeway, 0), np.minimum(end + leeway, contig_length)
    placed, shift = status == Status.SCORED, np.zeros_like(start)
    reference, shift[placed] = fetch_excerpts(
        genome, names, contig[placed], low[placed] - flank, high[placed] + flank
    )
    inserted, inserted_at = np.zeros(alt_length.sum(), np.uint8), alt_length.cumsum() - alt_length
    spans = np.stack([ref_end - ref_length, ref_end, ref_end, alt_end], axis=1)
    bounds = np.stack([low, start, end, high], axis=1) + shift[:, None]
    found = np.zeros((4, len(status)), np.int64)
    _normalise(text, CODES, spans, reference, bounds, inserted, inserted_at, status, found)
    start, end, slack, length = found[0] - shift, found[1] - shift, found[2], found[3]
    edits = Edits(reference, inserted, start, end, slack, inserted_at, length, shift, contig_length)
    return edits, status


@tight
def _check_ref(ref: NDArray, codes: NDArray, genome: Bases) -> int:
    status = Status.SCORED.value
    for at in range(len(ref)):
        given = codes[ref[at]]
        if given == INVALID:
            return Status.INVALID_ALLELE.value
        # VCF writes a plain base where the genome has an ambiguity code, and N for "any base".
        if given != genome[at] and given != N and genome[at] != N:
            status = Status.REF_MISMATCH.value
    return status


@tight
def _check_alt(alt: NDArray, codes: NDArray) -> int:
    if len(alt) == 0:
        return Status.INVALID_ALLELE.value
    if len(alt) == 1 and alt[0] == _DOT:
        return Status.NO_ALT.value
    if len(alt) == 1 and alt[0] == _STAR:
        return Status.SPANNING_DELETION.value
    status = Status.SCORED.value
    for letter in alt:
        if letter in (_OPEN, _CLOSE):
            return Status.BREAKEND.value
        if codes[letter] == INVALID:
            status = Status.INVALID_ALLELE.value
    if alt[0] == _DOT or alt[-1] == _DOT:
        return Status.BREAKEND.value
    return Status.SYMBOLIC.value if alt[0] == _LESS or alt[-1] == _MORE else status


@tight
def _normalise(
    text: NDArray,
    codes: NDArray,
    spans: NDArray,
    reference: Bases,
    bounds: NDArray,
    inserted: Bases,
    inserted_at: NDArray,
    status: NDArray,
    found: NDArray,
) -> None:
    """Fills `inserted`, `status`, and the rows of `found`: start, end, slack, inserted length."""
    for row in range(len(status)):
        if status[row]:
            continue
        low, start, end, high = bounds[row, 0], bounds[row, 1], bounds[row, 2], bounds[row, 3]
        ref, ref_end, alt, alt_end = spans[row, 0], spans[row, 1], spans[row, 2], spans[row, 3]
        status[row] = _check_ref(text[ref:ref_end], codes, reference[start:end])
        status[row] = status[row] or _check_alt(text[alt:alt_end], codes)
        if status[row]:
            continue
        while (
            start < end and alt < alt_end and codes[text[ref_end - 1]] == codes[text[alt_end - 1]]
        ):
            end, ref_end, alt_end = end - 1, ref_end - 1, alt_end - 1
        while start < end and alt < alt_end and codes[text[ref]] == codes[text[alt]]:
            start, ref, alt = start + 1, ref + 1, alt + 1
        removed, added = end - start, alt_end - alt
        if removed == added == 0:
            status[row] = Status.NO_CHANGE.value
            continue
        left = right = 0
        if added == 0:
            while start - left > low and reference[start - left - 1] == reference[end - left - 1]:
                left += 1
            while end + right < high and reference[start + right] == reference[end + right]:
                right += 1
        elif removed == 0:
            while start - left > low:
                if reference[start - left - 1] != codes[text[alt_end - 1 - left % added]]:
                    break
                left += 1
            while end + right < high and reference[end + right] == codes[text[alt + right % added]]:
                right += 1
        # Where several bases are deleted, an N among them is of no consequence.
        ambiguous = removed == 1 and reference[start] == N
        for at in range(added):
            base = codes[text[alt + ((at - left) % added if left else at)]]
            inserted[inserted_at[row] + at] = base
            ambiguous |= base == N
        status[row] = Status.AMBIGUOUS_BASE.value if ambiguous else Status.SCORED.value
        found[0, row], found[1, row] = start - left, end - left
        found[2, row], found[3, row] = left + right, added
