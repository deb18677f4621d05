"""Candidate internal exons (AG, an open reading frame, GT) and their nine features."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.dna import A, Bases, G, N, T
from splicewise.genome.motifs import Junctions, Site, find_candidates
from splicewise.sites.models.tables.scorer import TableScorer

SHORTEST, LONGEST = 18, 999
TRANSITION = 54  # bases compared on the two sides of a boundary
BRANCH = (45, 15)  # a branch site's hexamer starts this far before an acceptor, at most and least
REACH = LONGEST + TRANSITION + 6  # bases past an exon's start that its features read
FEATURES = (
    *("log length", "branch site", "acceptor", "donor", "exon hexamers", "frame", "strand"),
    *("5' transition", "3' transition"),
)
_BATCH = 1 << 16  # candidates
# Hexamer scores are integers, in 1/SCALE bits, so that running sums are exact.
SCALE = 256
HEXAMERS = 4**6
EXON, STRAND, FRAME, BRANCH_SITE = range(4)  # columns of the hexamer table


class Candidates(NamedTuple):
    start: Junctions
    end: Junctions
    phase: NDArray[np.int64]  # bases before the first whole codon of the best open frame
    features: NDArray[np.float64]


@kernel
def hexamer_codes(bases: Bases) -> NDArray[np.int16]:
    """The code of the hexamer that starts at each base; `HEXAMERS` where it is not all ACGT."""
    codes = np.full(bases.size, HEXAMERS, np.int16)
    code = run = 0
    for at in range(bases.size):
        code = (code * 4 + (bases[at] & 3)) & (HEXAMERS - 1)
        run = run + 1 if bases[at] < N else 0
        if run >= 6:
            codes[np.uint64(at - 5)] = code
    return codes


@kernel
def open_frames(bases: Bases, starts: Junctions) -> NDArray[np.int64]:
    """For each start and phase, the furthest end of an exon with no stop codon and no N."""
    ends = np.empty((starts.size, 3), np.int64)
    for row in range(starts.size):
        limit = starts[row] + LONGEST
        for phase in range(3):
            ends[row, phase] = limit
        at, phase, closed = starts[row], 0, 0
        while closed != 7 and at < limit:
            if bases[at] >= N:
                for other in range(3):
                    ends[row, other] = min(ends[row, other], at)
                break
            second, third = bases[at + 1], bases[at + 2]
            stop = ((second == A) & ((third == A) | (third == G))) | ((second == G) & (third == A))
            if (bases[at] == T) & stop and not closed & (1 << phase):
                ends[row, phase] = min(at + 2, limit)
                closed |= 1 << phase
            at, phase = at + 1, (phase + 1) * (phase < 2)
    return ends


@kernel
def _describe(
    codes: NDArray[np.int16],
    table: NDArray[np.int32],
    starts: Junctions,
    ends: Junctions,
    frame_ends: NDArray[np.int64],
    phases: NDArray[np.int64],
    features: NDArray[np.float64],
) -> None:
    """Fill in the phase and the hexamer features. The frame's running sum steps by a codon."""
    sums = np.zeros((codes.size + 3, 3), np.int64)
    for at in range(codes.size):
        scores = table[codes[at]]
        sums[at + 1, EXON] = sums[at, EXON] + scores[EXON]
        sums[at + 1, STRAND] = sums[at, STRAND] + scores[STRAND]
        sums[at + 3, FRAME] = sums[at, FRAME] + scores[FRAME]
    branch = 0
    for row in range(starts.size):
        start, end = starts[row], ends[row]
        if row == 0 or start != starts[row - 1]:
            branch = table[codes[start - BRANCH[0]], BRANCH_SITE]
            for at in range(start - BRANCH[0], start - BRANCH[1] + 1):
                branch = max(branch, table[codes[at], BRANCH_SITE])
        frame = -np.inf
        for phase in range(3):
            codons = (end - start - phase) // 3 - 1
            mean = (sums[start + phase + 3 * codons, FRAME] - sums[start + phase, FRAME]) / codons
            if end <= frame_ends[row, phase] and mean > frame:
                frame, phases[row] = mean, phase
        last, inner = end - 5, min(TRANSITION, end - start) - 5
        exon, outer = sums[:, EXON], TRANSITION - 5
        before = (exon[start - 5] - exon[start - TRANSITION]) / outer
        after = (exon[end + outer] - exon[end]) / outer
        features[row, 1] = branch / SCALE
        features[row, 4] = (exon[last] - exon[start]) / (last - start) / SCALE
        features[row, 5] = frame / SCALE
        features[row, 6] = (sums[last, STRAND] - sums[start, STRAND]) / (last - start) / SCALE
        features[row, 7] = ((exon[start + inner] - exon[start]) / inner - before) / SCALE
        features[row, 8] = ((exon[last] - exon[last - inner]) / inner - after) / SCALE


@dataclass(frozen=True)
class Signals:
    """What the features are measured with."""

    scorers: Mapping[Site, TableScorer]
    floors: Mapping[Site, float]  # weaker sites begin or end no candidate
    hexamers: NDArray[np.int32]  # a row for each hexamer code, and one of zeros

    def candidates(self, bases: Bases) -> Candidates:
        """Candidates on the forward strand of packed sequence (see `packing.join`)."""
        return Candidates(*map(np.concatenate, zip(*self.batches(bases), strict=True)))

    def batches(self, bases: Bases) -> Iterator[Candidates]:
        """`candidates` in order, a few at a time: a repeat can hold millions. Never no batch."""
        acceptors, acceptor_scores = self._sites("acceptor", bases)
        donors, donor_scores = self._sites("donor", bases)
        frame_ends, codes = open_frames(bases, acceptors), hexamer_codes(bases)
        first = np.searchsorted(donors, acceptors + SHORTEST)
        counts = np.maximum(np.searchsorted(donors, frame_ends.max(axis=1), "right") - first, 0)
        before = np.cumsum(counts) - counts
        cuts = np.flatnonzero(np.diff(before // _BATCH)) + 1
        for rows in np.split(np.arange(len(acceptors)), cuts):
            left = np.repeat(rows, counts[rows])
            right = np.arange(len(left)) + before[left[:1]] + (first - before)[left]
            start, end = acceptors[left], donors[right]
            features, phase = np.empty((len(left), len(FEATURES))), np.zeros(len(left), np.int64)
            features[:, 0] = np.log10(end - start)
            features[:, 2], features[:, 3] = acceptor_scores[left], donor_scores[right]
            if len(left):
                low = max(start[0] - TRANSITION, 0)
                stretch, spans = codes[low : start[-1] + REACH], (start - low, end - low)
                _describe(stretch, self.hexamers, *spans, frame_ends[left] - low, phase, features)
            yield Candidates(start, end, phase, features)

    def _sites(self, site: Site, bases: Bases) -> tuple[Junctions, NDArray]:
        junctions = find_candidates(bases, site)
        if site == "donor":
            junctions = junctions[bases[junctions + 1] == T]
        scores = self.scorers[site].score_at(bases, junctions)
        strong = scores >= self.floors[site]
        return junctions[strong], scores[strong]
