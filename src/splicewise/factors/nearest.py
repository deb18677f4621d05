"""The known splicing factor that a protein resembles most."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from splicewise.factors.family import FACTOR, FamilyModel
from splicewise.factors.search import LETTERS, Hits
from splicewise.formats.proteins import pack

if TYPE_CHECKING:
    from Bio.Align import PairwiseAligner

_CLEAR_SCORE = 70  # about one unrelated protein in 300 reaches it with one of the factors
# Without gaps, close paralogues can come in the wrong order, so the runners-up are aligned too.
_MOST_ALIGNED, _NEARLY_BEST = 3, 0.7
_AS_LETTERS = np.frombuffer(LETTERS.encode(), np.uint8)


class Match(NamedTuple):
    """A local alignment, which spans `start:end` of the protein."""

    score: float
    name: str
    identity: float
    start: int
    end: int


def nearest_factors(model: FamilyModel, sequences: list[str], hits: Hits) -> dict[int, Match]:
    """The best match of each protein that has one, by its row."""
    known = np.ones(len(model.names), bool)
    known[: len(model.classes)] = model.classes == FACTOR
    clear = hits.take(known[hits.target] & (hits.score >= _CLEAR_SCORE))
    matches = {}
    for row in np.unique(clear.query).tolist():
        own = clear.of(row)
        own = own.take(np.argsort(-own.score, kind="stable")[:_MOST_ALIGNED])
        own = own.take(own.score >= _NEARLY_BEST * own.score[0])
        matches[row] = max(
            _align(sequences[row], middle, model.names[target], model.sequences[target])
            for target, middle in zip(own.target.tolist(), own.middle.tolist(), strict=True)
        )
    return matches


@cache
def _aligner() -> "PairwiseAligner":
    from Bio.Align import PairwiseAligner

    return PairwiseAligner(scoring="blastp", mode="local")


def _align(protein: str, middle: int, name: str, factor: str) -> Match:
    reach = 2 * len(factor)  # which bounds the memory that a huge protein takes
    first = max(middle - reach, 0)
    pair = protein[first : middle + reach], factor
    plain = (_AS_LETTERS[pack([text]).residues].tobytes().decode() for text in pair)
    alignment = _aligner().align(*plain)[0]
    start, end = (first + alignment.coordinates[0, [0, -1]]).tolist()
    identity = alignment.counts().identities / alignment.length
    return Match(alignment.score, name, identity, start, end)
