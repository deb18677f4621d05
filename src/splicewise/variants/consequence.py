"""How a predicted chain of exons differs from the annotated one, and what that does to the mRNA."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

# A stop codon this far before the last exon junction marks the mRNA for decay (Nagy and Maquat).
DECAY_DISTANCE = 50
_TO_STOP = re.compile("(?:...)*?(?:TAA|TAG|TGA)")
_STEP = 3000  # bases read at a time in search of a stop codon
Span = tuple[int, int]
Piece = Span | str  # a stretch of the reference, or new bases


def _spans(cuts: list[int]) -> list[Span]:
    return list(zip(cuts[::2], cuts[1::2], strict=True))


def _length(piece: Piece) -> int:
    return len(piece) if isinstance(piece, str) else piece[1] - piece[0]


@dataclass
class Locus:
    """A transcript and an edit, in offsets on the transcript's strand."""

    cuts: list[int]
    cds: Span | None  # in the RNA, from the first whole codon to the end of the stop codon
    start: int
    removed: int
    new: str
    read: Callable[[int, int], str]  # the reference between two offsets
    exons: list[Span] = field(init=False)
    starts: list[int] = field(init=False)  # of the exons in the RNA, and then its length

    def __post_init__(self) -> None:
        self.exons = _spans(self.cuts)
        self.starts = [0, *accumulate([high - low for low, high in self.exons])]

    def old_offset(self, offset: int) -> int:
        """Of an offset on the edited haplotype; in the new bases, as near as can be."""
        if offset >= self.start + len(self.new):
            return offset + self.removed - len(self.new)
        return min(offset, self.start + self.removed)

    def rna(self, start: int, end: int) -> str:
        """A stretch of the annotated RNA, clipped to its ends."""
        parts = []
        for exon in range(max(bisect_right(self.starts, start) - 1, 0), len(self.exons)):
            (low, high), at = self.exons[exon], self.starts[exon]
            if at >= end:
                break
            parts.append(self.read(max(low, low + start - at), min(high, low + end - at)))
        return "".join(parts)

    def spell(self, pieces: list[Piece]) -> str:
        return "".join(p if isinstance(p, str) else self.read(*p) for p in pieces)


class Change(NamedTuple):
    """Bases `start` to `end` of the RNA give way to `gained` others, which come in pieces."""

    start: int
    end: int
    pieces: list[Piece]
    gained: int

    @property
    def size(self) -> int:
        return self.gained - (self.end - self.start)


class Event(NamedTuple):
    kind: str
    exons: list[int]  # the annotated ones concerned, from 1; for an intron, the one before it
    extent: int  # the bases that it alone adds to the RNA
    detail: str = ""  # "partly", an "inserted" exon, or a "new intron" in an exon


class Consequence(NamedTuple):
    kind: str  # these four are the main `Event`
    exons: list[int]
    extent: int
    detail: str
    changes: list[Change]
    size_change: int
    frame: str | None
    nmd: bool | None
    codon: str  # "start" or "stop" if that codon is lost, "new stop" for an early one, or ""


def work_out(locus: Locus, normal: list[int], chain: list[int]) -> Consequence | None:
    """`normal` has the annotated cuts and `chain` the predicted, both on the edited haplotype.

    None if the two come to the same.
    """
    pieces = _pieces(locus, chain)
    changes = _rna_changes(locus, pieces)
    size_change = sum(change.size for change in changes)
    # One copy of a duplicated exon may stand in for the other.
    if all(not c.size and locus.spell(c.pieces) == locus.rna(c.start, c.end) for c in changes):
        return None
    event = (
        _deletion(locus, normal)
        or _duplication(locus, chain, size_change)
        or _other_event(locus, normal, chain, size_change)
    )
    if event is None:
        return None
    coding = _translate(locus, chain, pieces, changes) if locus.cds else (None, None, "")
    return Consequence(*event, changes, size_change, *coding)


def _deletion(locus: Locus, normal: list[int]) -> Event | None:
    """If the edit takes out a whole exon, or joins one to another."""
    if locus.removed <= len(locus.new):
        return None
    start, end = locus.start, locus.start + locus.removed
    hit = {n: (a, b) for n, (a, b) in enumerate(locus.exons, 1) if a < end and start < b}
    if len(normal) == len(locus.cuts) and len(hit) < 2:
        return None
    lost = sum(min(high, end) - max(low, start) for low, high in hit.values())
    partly = lost < sum(map(_length, hit.values()))
    return Event("exon_deletion", list(hit), -lost, "partly" * partly)


def _duplication(locus: Locus, chain: list[int], size: int) -> Event | None:
    """If the chain uses both copies of a site that the edit doubles."""
    length = len(locus.new)
    if locus.removed:
        return None
    used = set(chain[::2]), set(chain[1::2])
    doubled = [n for n, cut in enumerate(locus.cuts) if {cut, cut + length} <= used[n % 2]]
    if not doubled:
        return None
    exons = sorted({n // 2 for n in doubled})
    partly = len(doubled) < 2 * len(exons)
    extent = size if partly else sum(_length(locus.exons[exon]) for exon in exons)
    return Event("exon_duplication", [exon + 1 for exon in exons], extent, "partly" * partly)


def _other_event(locus: Locus, normal: list[int], chain: list[int], size: int) -> Event | None:
    def number(offset: int) -> int:
        return max((bisect_right(locus.cuts, locus.old_offset(offset)) + 1) // 2, 1)

    def overlapping(span: Span, others: list[Span]) -> list[Span]:
        return [other for other in others if other[0] < span[1] and span[0] < other[1]]

    old, new = _spans(normal), _spans(chain)
    lost, made = sorted(set(old).difference(new)), sorted(set(new).difference(old))
    # No exon is deleted here, so those of `normal` keep their numbers.
    if extra := [span for span in made if not overlapping(span, lost)]:
        low, high = extra[0]
        inserted = locus.start <= low and high <= locus.start + len(locus.new)
        return Event("pseudoexon", [number(low)], high - low, "inserted" * inserted)
    if skipped := [old.index(span) for span in lost if not overlapping(span, made)]:
        extent = -sum(_length(locus.exons[exon]) for exon in skipped)
        return Event("exon_skipping", [exon + 1 for exon in skipped], extent)
    if not made:
        return _replaced_site(locus, size)
    covered = overlapping(made[0], lost)
    exon, parts = old.index(covered[0]) + 1, overlapping(covered[0], made)
    if len(covered) > 1:
        return Event("intron_retention", [exon], covered[1][0] - covered[0][1])
    if len(parts) > 1:
        return Event("donor_shift", [exon], parts[0][1] - parts[1][0], "new intron")
    donor, acceptor = made[0][1] - covered[0][1], covered[0][0] - made[0][0]
    if abs(donor) >= abs(acceptor):
        return Event("donor_shift", [exon], donor)
    return Event("acceptor_shift", [exon], acceptor)


def _replaced_site(locus: Locus, size: int) -> Event | None:
    """A deletion took a site, and left another at its own edge."""
    index = bisect_left(locus.cuts, locus.start)
    if not size or not 0 < index < len(locus.cuts) - 1:
        return None
    return Event("donor_shift" if index % 2 else "acceptor_shift", [index // 2 + 1], size)


def _pieces(locus: Locus, chain: list[int]) -> list[Piece]:
    """The predicted RNA."""
    start, end = locus.start, locus.start + len(locus.new)
    exons, shift = _spans(chain), locus.removed - len(locus.new)
    first, last = bisect_left(chain, start) // 2, (bisect_right(chain, end) + 1) // 2
    pieces: list[Piece] = [*exons[:first]]
    for low, high in exons[first:last]:
        if low < start:
            pieces.append((low, min(high, start)))
        if max(low, start) < min(high, end):
            pieces.append(locus.new[max(low - start, 0) : high - start])
        if high > end:
            pieces.append((max(low, end) + shift, high + shift))
    return pieces + [(low + shift, high + shift) for low, high in exons[last:]]


def _rna_changes(locus: Locus, pieces: list[Piece]) -> list[Change]:
    cuts, starts = locus.cuts, locus.starts
    whole = dict(zip(locus.exons, starts, strict=False))
    changes: list[Change] = []
    pending: list[Piece] = []
    done = 0
    for piece in pieces:
        if isinstance(piece, str):
            pending.append(piece)
            continue
        low, high = piece
        if whole.get(piece) == done and not pending:  # most exons are as they were
            done += high - low
            continue
        first = bisect_right(cuts, low)
        for region, edge in enumerate([*cuts[first : bisect_left(cuts, high)], high], first):
            if region % 2:
                index = starts[region // 2] + low - cuts[region - 1]
                if index > done or pending:
                    changes.append(Change(done, index, pending, sum(map(_length, pending))))
                done, pending = index + edge - low, []
            elif low < edge:
                pending.append((low, edge))
            low = edge
    if done < starts[-1] or pending:
        changes.append(Change(done, starts[-1], pending, sum(map(_length, pending))))
    return changes


def _first_stop(locus: Locus, pieces: list[Piece], start: int, end: int) -> int | None:
    """The end of the first stop codon in frame with `start`. The search gives up near `end`."""
    at, left = 0, ""
    for piece in pieces:
        length = _length(piece)
        for low in range(max(start - at, 0), min(length, end - at), _STEP):
            high = min(low + _STEP, length)
            if isinstance(piece, str):
                text = left + piece[low:high]
            else:
                text = left + locus.read(piece[0] + low, piece[0] + high)
            if found := _TO_STOP.match(text):
                return at + low - len(left) + found.end()
            left = text[len(text) // 3 * 3 :]
        at += length
    return None


def _translate(
    locus: Locus, chain: list[int], pieces: list[Piece], changes: list[Change]
) -> tuple[str | None, bool | None, str]:
    """The frame, whether decay is expected, and what becomes of the start or stop codon."""
    assert locus.cds
    first, last = locus.cds
    coding = [c for c in changes if c.end > first and c.start < last]
    # The variant's own base may lie in the CDS while the splicing changes outside it.
    spliced = [c for c in coding if c.size or c.gained > 1]
    if not spliced:
        return "non_coding", False, ""
    if any(c.start < first + 3 for c in spliced):
        return None, None, "start"
    before = sum(c.size for c in changes if c.end <= first)
    within, total = sum(c.size for c in coding), sum(c.size for c in changes)
    frame = "frameshift" if within % 3 else "in_frame"
    stop_lost = any(c.end > last - 3 for c in spliced)
    # Only changed codons are read, since a selenoprotein has TGA in frame.
    start = before + first + max(coding[0].start - first, 0) // 3 * 3
    end = length = locus.starts[-1] + total
    if frame == "in_frame" and not stop_lost:
        end = before + first + -(-(coding[-1].end + within - first) // 3) * 3
    stop = _first_stop(locus, pieces, start, end)
    if stop is None or stop > end:
        return frame, False, "stop" * stop_lost
    codon = "stop" if stop_lost else "new stop" * (stop < before + last + within)
    return frame, length - (chain[-1] - chain[-2]) - stop > DECAY_DISTANCE, codon
