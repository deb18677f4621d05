"""Compares a sequence with an edited copy of it: every site that is lost or gained."""

from bisect import bisect
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from splicewise.errors import DataError, UsageError
from splicewise.formats.dna import BREAK, Bases, encode, reverse_complement
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model
from splicewise.variants.haplotypes import Haplotypes, compare_candidates

if TYPE_CHECKING:
    import pandas as pd

MAX_EDITED_SPAN = 1_000_000  # bases from the first difference to the last
_ANCHOR = 12  # this many equal bases in a row separate two edits


def compare_sequences(
    reference: str | Bases,
    edited: str | Bases,
    model: PathLike | SiteModel = "context",
    *,
    strand: Literal["+", "-", "both"] = "both",
    min_change: float = 0.01,
) -> "pd.DataFrame":
    """The sites whose probability differs by `min_change` or more, the largest change first.

    The copy may have any number of substitutions, insertions and deletions. `junction` is on the
    reference and `edited_junction` on the copy. A site that was deleted or inserted has no score
    on the other sequence, and its junction there is the place of the edit.

    >>> table = compare_sequences("CCCAAGGTAAGTCCC", "CCCAAGATAAGTCCC", "maxent")
    >>> table[["junction", "strand", "site", "event"]].values.tolist()
    [[6, '+', 'donor', 'loss']]
    """
    import pandas as pd

    if strand not in ("+", "-", "both"):
        raise UsageError(f"the strand is {strand!r}; expected +, - or both")
    model, tables = load_model(model).for_edits(), []
    ref, alt = (
        encode("".join(s.split())) if isinstance(s, str) else s for s in (reference, edited)
    )
    # Only sites within reach of an edit can change, and they read as far again.
    start, spare = (max(shared - 2 * model.reach, 0) for shared in _shared_ends(ref, alt))
    ref, alt = ref[start : len(ref) - spare], alt[start : len(alt) - spare]
    cuts = _cut_between_edits(ref, alt)
    lengths = np.array([[len(ref)], [len(alt)]])
    for sign in "+-" if strand == "both" else strand:
        if sign == "+":
            haplotypes = _pair_up(ref, alt, cuts)
        else:
            haplotypes = _pair_up(
                reverse_complement(ref), reverse_complement(alt), lengths - cuts[:, ::-1]
            )
        origins = haplotypes.at - [[1], [len(ref) + 2]]
        for site in SITES:
            old, new = compare_candidates(
                model, site, haplotypes, haplotypes.before, haplotypes.after
            )
            probability = model.calibration[site].probability
            for event, direction, sites in (("loss", -1, old), ("gain", 1, new)):
                junctions = origins[:, sites.pair] + [sites.ref_offset, sites.alt_offset]
                junctions = start + (junctions if sign == "+" else lengths - junctions)
                table = pd.DataFrame({"junction": junctions[0], "edited_junction": junctions[1]})
                table = table.assign(
                    strand=sign,
                    site=site,
                    event=event,
                    change=probability(sites.alt) - probability(sites.ref),
                    ref_score=np.where(np.isinf(sites.ref), np.nan, sites.ref),
                    alt_score=np.where(np.isinf(sites.alt), np.nan, sites.alt),
                    ref_probability=probability(sites.ref),
                    alt_probability=probability(sites.alt),
                )
                tables.append(table[direction * table["change"] >= max(min_change, 1e-12)])
    found = pd.concat(tables).drop_duplicates()  # a junction on a cut belongs to two edits
    return found.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)


def _shared_start(first: Bases, second: Bases) -> int:
    size = min(len(first), len(second))
    return int(np.append(first[:size] != second[:size], True).argmax())


def _shared_ends(ref: Bases, alt: Bases) -> tuple[int, int]:
    """The bases before and after the stretch that differs, which takes in an indel's repeat."""
    head, tail = _shared_start(ref, alt), _shared_start(ref[::-1], alt[::-1])
    shorter = min(len(ref), len(alt))
    if len(ref) != len(alt):
        return min(head, shorter - tail), min(tail, shorter - head)
    return head, min(tail, shorter - head)


def _cut_between_edits(ref: Bases, alt: Bases) -> np.ndarray:
    """Matching junctions of the sequences, as two rows, with at most one edit between each two."""
    head = _shared_start(ref, alt)
    tail = _shared_start(ref[head:][::-1], alt[head:][::-1])
    middles = [bases[head : len(bases) - tail] for bases in (ref, alt)]
    cuts = []
    if min(map(len, middles)) >= _ANCHOR:
        if (span := max(map(len, middles))) > MAX_EDITED_SPAN:
            raise DataError(
                f"the sequences differ over {span:,} bases, and at most {MAX_EDITED_SPAN:,} can be "
                "compared; give distant edits one at a time, or as a VCF"
            )
        cuts = [(head + at_ref, head + at_alt) for at_ref, at_alt in _anchors(*middles)]
    return np.array([(0, 0), *cuts, (len(ref), len(alt))]).T


def _anchors(*middles: Bases) -> list[tuple[int, int]]:
    """The centres of stretches that occur once in each sequence, and in the same order."""
    words, places = [], []
    for bases in middles:
        codes = sliding_window_view(bases, _ANCHOR) @ 5 ** np.arange(_ANCHOR)
        word, place, count = np.unique(codes, return_index=True, return_counts=True)
        words.append(word[count == 1])
        places.append(place[count == 1])
    _, first, second = np.intersect1d(words[0], words[1], True, return_indices=True)
    order = np.argsort(places[0][first])
    shared = np.array([places[0][first], places[1][second]])[:, order]
    opens = np.flatnonzero((np.diff(shared, prepend=-2) != 1).any(axis=0))
    sizes = np.diff(opens, append=len(order))
    ref, alt = middles
    stretches = np.column_stack([shared.T[opens], sizes + _ANCHOR - 1])
    kept = [(-1, -1), (len(ref), len(alt))]
    for at_ref, at_alt, size in stretches[np.argsort(-sizes, kind="stable")].tolist():
        centre = at_ref + size // 2, at_alt + size // 2
        slot = bisect(kept, centre)
        neighbours = kept[slot - 1 : slot + 1]
        if not neighbours[0][1] < centre[1] < neighbours[1][1]:
            continue
        # A substitution can make a stretch equal to another copy of a repeat. That is no indel.
        in_line = {at_ref + on_alt - on_ref for on_ref, on_alt in neighbours}
        stretch = ref[at_ref : at_ref + size]
        if at_alt in in_line or not any(_resembles(stretch, alt, at) for at in in_line):
            kept.insert(slot, centre)
    return kept[1:-1]


def _resembles(stretch: Bases, bases: Bases, at: int) -> bool:
    """Whether `bases` holds the stretch at `at`, but for substitutions."""
    if not 0 <= at <= len(bases) - len(stretch):
        return False
    return bool(np.count_nonzero(stretch != bases[at : at + len(stretch)]) <= len(stretch) // 3)


def _pair_up(ref: Bases, alt: Bases, cuts: np.ndarray) -> Haplotypes:
    """A pair for each edit. All pairs share the two sequences, so each sees the other edits."""
    shared = [_shared_ends(ref[a:b], alt[c:d]) for (a, c), (b, d) in pairwise(cuts.T)]
    before, after = np.array(shared).T.copy()
    gap = np.array([BREAK], np.uint8)
    at = np.ascontiguousarray(cuts[:, :-1] + before + [[1], [len(ref) + 2]])
    length = np.ascontiguousarray(np.diff(cuts) - before - after)
    return Haplotypes(np.concatenate([gap, ref, gap, alt, gap]), at, length, before, after)
