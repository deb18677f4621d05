"""Short words, which may skip positions, in alphabets of similar residues."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.proteins import AMINO_ACIDS, Packed


class Pattern(NamedTuple):
    """The residues that count as one letter, between spaces, and the positions that are read."""

    letters: str
    offsets: tuple[int, ...]

    @property
    def size(self) -> int:
        """The number of different words, which is also the number that stands for no word."""
        return len(self.letters.split()) ** len(self.offsets)

    def words(self, proteins: Packed) -> NDArray[np.uint16]:
        """The word that starts at each residue. None holds an unknown residue or passes an end.

        >>> from splicewise.formats.proteins import pack
        >>> Pattern("KR ACDEFGHILMNPQSTVWY", (0, 2)).words(pack(["KXAR"])).tolist()
        [1, 4, 4, 4]
        """
        groups = self.letters.split()
        letter_of = {residue: number for number, group in enumerate(groups) for residue in group}
        letters = np.array([*map(letter_of.get, AMINO_ACIDS), self.size])
        words = np.full(len(proteins.residues), self.size, np.uint16)
        _spell(*proteins, letters, len(groups), np.array(self.offsets), self.size, words)
        return words

    def shares(self, proteins: Packed) -> NDArray[np.float32]:
        """How often each word occurs in each protein, for each of its residues."""
        counts = np.zeros((len(proteins.bounds) - 1, self.size + 1), np.float32)
        _tally(self.words(proteins), proteins.bounds, counts)
        return counts[:, :-1] / np.diff(proteins.bounds).astype(np.float32)[:, None]


@kernel
def _spell(
    residues: NDArray,
    bounds: NDArray,
    letters: NDArray,
    base: int,
    offsets: NDArray,
    none: int,
    words: NDArray,
) -> None:
    for row in range(len(bounds) - 1):
        for at in range(bounds[row], bounds[row + 1] - offsets[-1]):
            word = 0
            for offset in offsets:
                word = word * base + letters[residues[at + offset]]
            words[at] = word if word < none else none


@kernel
def _tally(words: NDArray, bounds: NDArray, counts: NDArray) -> None:
    for row in range(len(bounds) - 1):
        for at in range(bounds[row], bounds[row + 1]):
            counts[row, words[at]] += 1
