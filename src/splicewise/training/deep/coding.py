"""Learns the hexamers of protein code from exons that can be read in only one frame."""

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import encode
from splicewise.sites.models.deep.words import UNKNOWN, WORD, Text, in_grains, word_letters
from splicewise.training.examples import MAIN, Examples

STOP_CODONS = np.array([encode(codon) for codon in ("TAA", "TAG", "TGA")])
SHORTEST, LONGEST = 60, 600


def coding_table(examples: Examples) -> NDArray[np.int32]:
    """For each word, in grains: its log odds of being in frame, and if it opens with a stop."""
    stop = np.append((word_letters()[:, None, :3] == STOP_CODONS).all(axis=2).any(axis=1), False)
    sites = np.flatnonzero((examples.marks == MAIN) | (examples.marks == -MAIN))
    signs, lengths = np.sign(examples.marks[sites]), np.diff(sites)
    exon = (signs[:-1] < 0) & (signs[1:] > 0) & (lengths >= SHORTEST) & (lengths <= LONGEST)
    counts = lengths[exon]
    owner = np.repeat(np.arange(len(counts)), counts)
    offset = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
    words = Text.of(examples.bases[sites[:-1][exon][owner] + offset]).words[:-1]
    words[offset > counts[owner] - WORD] = UNKNOWN
    frame = 3 * owner + offset % 3
    opened = np.bincount(frame, stop[words], 3 * len(counts)).reshape(-1, 3) == 0
    single = (opened.sum(axis=1) == 1)[owner]
    inside, every = (
        np.bincount(words[rows], minlength=UNKNOWN + 1)[:-1]
        for rows in (single & opened.ravel()[frame], single)
    )
    # Against the same words in any frame, so that base composition does not count twice
    odds = np.log((inside + 5) / (every / 3 + 5))
    return in_grains(np.column_stack([np.where(stop[:-1], 0, odds.clip(-2, 2)), stop[:-1]]))
