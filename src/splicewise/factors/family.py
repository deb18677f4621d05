"""The default model: what a protein's composition and its relatives say of it.

Kernel ridge regression predicts a few traits (being a factor, nuclear, in a membrane...) from
composition, and relatives among the training proteins vote on the same traits. Two logistic
regressions weigh all that: is the protein RNA-related, and if so, is it a splicing factor?
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splicewise.factors.descriptors import WEIGHTS, describe
from splicewise.factors.rbf import Matrix, rbf_kernel, squared_distances, standardise
from splicewise.factors.search import LEAST_SCORE, Hits, Index
from splicewise.factors.words import Pattern
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import save_arrays
from splicewise.formats.proteins import pack

# Model files name the features that they were fitted to, so a change needs a new name.
FAMILY_FEATURES = "family-1"
CLASSES = ("factor", "rna_binding", "other")
FACTOR = CLASSES.index("factor")

_PAIR_LETTERS = "A ST C G H P K R D E NQ ILVM FYW"
# Each pattern, and how much its columns count once they are standardised
_PATTERNS = {
    Pattern("AC ST G P KR DE NQH ILVM FYW", (0, 1, 2)): 0.25,
    **{Pattern(_PAIR_LETTERS, (0, apart)): 0.3 for apart in (2, 3, 4)},
}
COLUMN_WEIGHTS = np.r_[WEIGHTS, np.repeat([*_PATTERNS.values()], [p.size for p in _PATTERNS])]
_STRENGTH_UNIT = 20


def describe_fully(sequences: Sequence[str]) -> Matrix:
    """The descriptors, followed by triplets and by pairs that lie apart."""
    packed = pack(sequences)
    return np.hstack([describe(sequences), *(np.sqrt(p.shares(packed)) for p in _PATTERNS)])


def relatives(hits: Hits, count: int, classes: NDArray, traits: NDArray) -> NDArray[np.float64]:
    """For `count` queries: the vote on each trait, then the sum and best of hits to each class."""
    hits = hits.take(hits.target < len(classes))
    strengths = np.log1p((hits.score - LEAST_SCORE) / _STRENGTH_UNIT)
    votes = np.zeros((count, traits.shape[1]))
    sums, best = np.zeros((2, count, len(CLASSES)))
    np.add.at(votes, hits.query, strengths[:, None] * (traits[hits.target] - traits.mean(axis=0)))
    np.add.at(sums, (hits.query, classes[hits.target]), strengths)
    np.maximum.at(best, (hits.query, classes[hits.target]), strengths)
    return np.hstack([votes / (1 + sums.sum(axis=1, keepdims=True)), np.log1p(sums), best])


def class_fits(log_odds: NDArray, shares: Sequence[float]) -> NDArray[np.float64]:
    """Each class's log likelihood, from the two regressions and the classes in training."""
    yes, no = -np.logaddexp(0, -log_odds), -np.logaddexp(0, log_odds)
    return np.column_stack([yes[:, 0] + yes[:, 1], yes[:, 0] + no[:, 1], no[:, 0]]) - np.log(shares)


@dataclass(frozen=True)
class FamilyModel:
    """The training proteins, and what was fitted to them.

    `names` and `sequences` go on past `classes`, with known factors that were kept for testing.
    Those can be named as a protein's nearest factor, but have no part in its probability.
    `metadata` holds `features`, `gamma`, `traits`, `shares` (of `CLASSES` in training),
    `prevalence`, `rna_binding` and `training`.
    """

    metadata: dict[str, Any]
    names: list[str]
    sequences: list[str]
    classes: NDArray[np.int8]
    traits: NDArray[np.bool_]
    centre: Matrix
    scale: Matrix
    coefficients: Matrix
    weights: NDArray[np.float64]
    intercepts: NDArray[np.float64]

    @cached_property
    def index(self) -> Index:
        return Index(pack(self.sequences))

    @cached_property
    def class_of(self) -> dict[str, str]:
        """The class of each training protein, by its sequence."""
        return dict(zip(self.sequences, np.array(CLASSES)[self.classes].tolist(), strict=False))

    @cached_property
    def _support(self) -> Matrix:
        # Computed, since the sequences take a fifth of the room of their descriptors
        return self._scaled(self.sequences[: len(self.classes)])

    def _scaled(self, sequences: Sequence[str]) -> Matrix:
        return standardise(describe_fully(sequences), self.centre, self.scale, unit_length=True)

    def from_composition(self, sequences: Sequence[str]) -> Matrix:
        """Each protein's predicted traits."""
        distances = squared_distances(self._scaled(sequences), self._support)
        return rbf_kernel(distances, self.metadata["gamma"]) @ self.coefficients

    def from_relatives(self, hits: Hits, count: int) -> NDArray[np.float64]:
        return relatives(hits, count, self.classes, self.traits)

    def fits(self, composition: NDArray, kin: NDArray) -> NDArray[np.float64]:
        """The log likelihood of each of `CLASSES`, up to a constant for each protein."""
        log_odds = np.hstack([composition, kin]) @ self.weights + self.intercepts
        return class_fits(log_odds, self.metadata["shares"])

    def save(self, path: PathLike) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        for name in _TEXTS:
            arrays[name] = np.frombuffer("\n".join(getattr(self, name)).encode(), np.uint8)
        save_arrays(path, "factors", self.metadata, arrays)

    @classmethod
    def from_arrays(cls, metadata: dict[str, Any], arrays: Mapping[str, NDArray]) -> "FamilyModel":
        names, sequences = (arrays[name].tobytes().decode().split("\n") for name in _TEXTS)
        return cls(metadata, names, sequences, *(arrays[name] for name in _ARRAYS))


_TEXTS = ("names", "sequences")
_ARRAYS = ("classes", "traits", "centre", "scale", "coefficients", "weights", "intercepts")
