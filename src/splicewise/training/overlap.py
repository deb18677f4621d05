"""Finds sites that occur twice, by the 40 bases around them: across sources, or in a test set."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.dna import Bases, reverse_complement
from splicewise.genome.motifs import SITES, Junctions
from splicewise.training.examples import Examples

Keys = NDArray[np.uint64]

CENTRE = 40
REPEAT = 12  # a site with more copies than this lies in a repeat, and says nothing of kinship
_PIECE = 1 << 20
_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_LEAVING = np.uint64(pow(int(_FACTOR), CENTRE, 1 << 64))


@kernel
def _keys(bases: Bases, junctions: Junctions) -> Keys:
    """A rolling hash of the central bases of each sorted junction; 0 where they do not fit."""
    keys = np.zeros(len(junctions), np.uint64)
    key, first, at = np.uint64(0), 0, 0
    for row in range(len(junctions)):
        start, end = junctions[row] - CENTRE // 2, junctions[row] + CENTRE // 2
        if start < 0 or end > len(bases):
            continue
        if at <= start:
            key, first, at = np.uint64(0), start, start
        while at < end:
            if at - CENTRE >= first:
                key -= np.uint64(bases[at - CENTRE] + 1) * _LEAVING
            key = (key + np.uint64(bases[at] + 1)) * _FACTOR
            at += 1
        keys[row] = key
    return keys


class _KeySet:
    """A table of leading bits turns most keys away before the slower exact search."""

    def __init__(self, keys: Keys) -> None:
        self.ordered = np.sort(keys)
        bits = min(len(keys).bit_length() + 6, 28)
        self.shift, self.possible = np.uint64(64 - bits), np.zeros(1 << bits, bool)
        self.possible[(self.ordered >> self.shift).view(np.int64)] = True

    def holds(self, keys: Keys) -> NDArray[np.bool_]:
        held = self.possible[(keys >> self.shift).view(np.int64)] & (keys != 0)
        rows = np.flatnonzero(held)
        rows = rows[np.argsort(keys[rows])]
        held[rows] = _among(keys[rows], self.ordered)
        return held

    def occurrences(self, bases: Bases) -> tuple[Junctions, Keys]:
        """The junctions of `bases` whose key is in the set, and their keys."""
        found = [(np.empty(0, np.int64), np.empty(0, np.uint64))]
        for start in range(0, len(bases), _PIECE):
            keys = _keys(bases, np.arange(start, min(start + _PIECE, len(bases))))
            rows = np.flatnonzero(self.holds(keys))
            found.append((rows + start, keys[rows]))
        return np.concatenate([at for at, _ in found]), np.concatenate([keys for _, keys in found])


def _among(keys: NDArray, ordered: NDArray) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(keys), bool)
    return ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys


def without_test_sites(examples: Examples, test_contigs: Iterable[Bases]) -> Examples:
    """Remove every site whose central bases occur on either strand of the test sequence.

    A record goes as a whole if one of its true sites does: it is a copy of a test gene.
    """
    labels = [label[site] for label in (examples.true, examples.false) for site in SITES]
    keys = [_keys(examples.bases, junctions) for junctions in labels]
    wanted, seen = _KeySet(np.concatenate(keys)), [np.empty(0, np.uint64)]
    for bases in test_contigs:
        seen += [wanted.occurrences(strand)[1] for strand in (bases, reverse_complement(bases))]
    leaks = [*map(_KeySet(np.concatenate(seen)).holds, keys)]
    copies = sum(examples.count(labels[i][leaks[i]]) for i in range(len(SITES))) > 0
    false = {site: examples.false[site][~leaks[i]] for i, site in enumerate(SITES, len(SITES))}
    labelled = sum(examples.count(each) for each in (*examples.true.values(), *false.values())) > 0
    return replace(examples, false=false).subset(np.asarray(labelled & ~copies))


def link_groups(examples: Examples) -> Examples:
    """Merge the groups of records in which the same true site occurs."""
    true = np.sort(np.concatenate(list(examples.true.values())))
    junctions, keys = _KeySet(_keys(examples.bases, true)).occurrences(examples.bases)
    # A gene that holds the sequence without using it as a site merely has the same repeat.
    records = examples.record_of(junctions)
    kin = ~examples.complete[records] | _among(junctions, true)
    keys, groups = keys[kin], examples.groups[records[kin]]
    _, key_of, copies = np.unique(keys, return_inverse=True, return_counts=True)
    rare = copies[key_of] <= REPEAT
    return examples.linked(groups[rare], keys[rare])


def without_duplicates(examples: Examples) -> Examples:
    """Drop each record most of whose sites are labelled in a longer record too."""
    labels = [*examples.true.values(), *examples.false.values()]
    junctions = np.concatenate(labels)
    keys = np.concatenate([_keys(examples.bases, each) for each in labels])
    records = examples.record_of(junctions)
    # A gene is known by its true sites, a window by its one label.
    telling = ~examples.complete[records]
    telling[: sum(map(len, examples.true.values()))] = True
    relevant = _among(keys, np.sort(keys[telling]))
    keys, records, telling = keys[relevant], records[relevant], telling[relevant]
    order = np.lexsort((records, -examples.lengths[records], keys))
    keys, records, telling = keys[order], records[order], telling[order]
    longest = records[np.searchsorted(keys, keys)]
    copied = np.bincount(records[telling & (longest != records)], minlength=len(examples))
    return examples.subset(2 * copied <= np.bincount(records[telling], minlength=len(examples)))
