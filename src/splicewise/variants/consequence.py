"""How a predicted chain of exons differs from the annotated one, and what that does to the mRNA."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

# A stop codon this far before the last exon junction marks the mRNA for decay (Nagy and Maquat).
DECAY_DISTANCE = 50
_TO_STOP = re.compile("(?:...)*?(TAA|TAG|TGA)")
Span = tuple[int, int]


@dataclass(frozen=True)
class Locus:
    """A transcript and an edit, in offsets on the transcript's strand."""

    cuts: list[int]
    cds: Span | None  # in the RNA, from the first whole codon to the end of the stop codon
    start: int
    removed: int
    new: str
    read: Callable[[int, int], str]  # the reference between two offsets
    rna: Callable[[], str]  # the annotated exons, joined

    def old_offset(self, offset: int) -> int:
        """Of an offset on the edited haplotype; in the new bases, as near as can be."""
        if offset >= self.start + len(self.new):
            return offset + self.removed - len(self.new)
        return min(offset, self.start + self.removed)


class Change(NamedTuple):
    """Bases `start` to `end` of the RNA give way to stretches of intron and to new bases."""

    start: int
    end: int
    pieces: list[Span | str]

    @property
    def gained(self) -> int:
        return sum(len(p) if isinstance(p, str) else p[1] - p[0] for p in self.pieces)

    @property
    def size(self) -> int:
        return self.gained - (self.end - self.start)


class Consequence(NamedTuple):
    kind: str
    exons: list[int]  # the annotated ones concerned, from 1; for an intron, the one before it
    extent: int  # a new exon's length, or how far a site moves (more than 0 is towards the intron)
    changes: list[Change]
    size_change: int
    frame: str | None
    nmd: bool | None
    codon: str  # "start" or "stop" if that codon is lost, "new stop" for an early one, or ""


def _spans(cuts: list[int]) -> list[Span]:
    return list(zip(cuts[::2], cuts[1::2], strict=True))


def work_out(locus: Locus, normal: list[int], chain: list[int]) -> Consequence:
    """`normal` has the annotated cuts and `chain` the predicted, both on the edited haplotype."""
    changes = _rna_changes(locus, chain)
    size_change = sum(change.size for change in changes)
    coding = _translate(locus, chain, changes) if locus.cds else (None, None, "")
    frame, nmd, codon = coding
    return Consequence(*_classify(locus, normal, chain), changes, size_change, frame, nmd, codon)


def _classify(locus: Locus, normal: list[int], chain: list[int]) -> tuple[str, list[int], int]:
    def number(offset: int) -> int:
        return (bisect_right(locus.cuts, locus.old_offset(offset)) + 1) // 2

    def overlapping(span: Span, others: list[Span]) -> list[Span]:
        return [other for other in others if other[0] < span[1] and span[0] < other[1]]

    end, shrinks = locus.start + locus.removed, locus.removed > len(locus.new)
    exons = list(enumerate(_spans(locus.cuts), 1))
    hit = [n for n, (low, high) in exons if low < end and locus.start < high]
    if shrinks and (len(normal) < len(locus.cuts) or len(hit) > 1):
        return "exon_deletion", hit, 0
    old, new = set(_spans(normal)), set(_spans(chain))
    lost, made = sorted(old - new), sorted(new - old)
    if extra := [span for span in made if not overlapping(span, lost)]:
        length = len(locus.new)
        copied = [n for n, (a, b) in exons if {(a, b), (a + length, b + length)} <= old | new]
        if copied and length and not locus.removed:
            return "exon_duplication", copied, 0
        return "pseudoexon", [number(extra[0][0])], extra[0][1] - extra[0][0]
    if skipped := [span for span in lost if not overlapping(span, made)]:
        return "exon_skipping", [number(span[0]) for span in skipped], 0
    covered = overlapping(made[0], lost)
    exon = [number(covered[0][0])]
    if len(covered) > 1:
        return "intron_retention", exon, 0
    if made[0][1] != covered[0][1]:
        return "donor_shift", exon, made[0][1] - covered[0][1]
    return "acceptor_shift", exon, covered[0][0] - made[0][0]


def _pieces(locus: Locus, chain: list[int]) -> Iterator[Span | str]:
    """The predicted RNA, as stretches of the reference and as new bases."""
    start, end = locus.start, locus.start + len(locus.new)
    shift = locus.removed - len(locus.new)
    for low, high in _spans(chain):
        if low < start:
            yield low, min(high, start)
        if max(low, start) < min(high, end):
            yield locus.new[max(low - start, 0) : high - start]
        if high > end:
            yield max(low, end) + shift, high + shift


def _rna_changes(locus: Locus, chain: list[int]) -> list[Change]:
    cuts = locus.cuts
    starts = [0, *accumulate(high - low for low, high in _spans(cuts))]  # of the exons, in the RNA
    changes: list[Change] = []
    pending: list[Span | str] = []
    done = 0
    for piece in _pieces(locus, chain):
        if isinstance(piece, str):
            pending.append(piece)
            continue
        low, high = piece
        first = bisect_right(cuts, low)
        for region, edge in enumerate([*cuts[first : bisect_left(cuts, high)], high], first):
            if region % 2:
                index = starts[region // 2] + low - cuts[region - 1]
                if index > done or pending:
                    changes.append(Change(done, index, pending))
                done, pending = index + edge - low, []
            else:
                pending.append((low, edge))
            low = edge
    if done < starts[-1] or pending:
        changes.append(Change(done, starts[-1], pending))
    return changes


def spell(locus: Locus, change: Change) -> str:
    return "".join(p if isinstance(p, str) else locus.read(*p) for p in change.pieces)


def _translate(
    locus: Locus, chain: list[int], changes: list[Change]
) -> tuple[str | None, bool | None, str]:
    """The frame, whether decay is expected, and what becomes of the start or stop codon."""
    assert locus.cds
    first, last = locus.cds
    coding = [c for c in changes if c.end > first and c.start < last]
    # The variant's own base may lie in the CDS while the splicing changes outside it.
    spliced = [c for c in coding if c.size] or [c for c in coding if c.gained > 1]
    if not spliced:
        return "non_coding", False, ""
    if any(c.start < first + 3 and c.end > first for c in spliced):
        return None, None, "start"
    frame = "frameshift" if sum(c.size for c in coding) % 3 else "in_frame"
    old, parts, done = locus.rna(), [], 0
    for change in changes:
        parts += [old[done : change.start], spell(locus, change)]
        done = change.end
    new = "".join([*parts, old[done:]])
    before = sum(c.size for c in changes if c.end <= first)
    # From the first changed codon on, since a selenoprotein has TGA in frame.
    read_from = before + first + max(coding[0].start - first, 0) // 3 * 3
    stop = _TO_STOP.match(new, read_from)
    if any(c.end > last - 3 and c.start < last for c in spliced):
        codon = "stop"
    elif stop and stop.end() < before + last + sum(c.size for c in coding):
        codon = "new stop"
    else:
        return frame, False, ""
    last_junction = len(new) - (chain[-1] - chain[-2]) if chain else 0
    return frame, bool(stop and last_junction - stop.end() > DECAY_DISTANCE), codon
