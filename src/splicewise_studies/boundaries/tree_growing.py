"""Grow decision trees that split on any subset of a candidate's values, or on contrast."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit, xlogy

from splicewise.evaluation.curves import auc_roc
from splicewise.exons.candidates import CONTRAST, Candidate, base_codes, contrast, pyrimidines
from splicewise.exons.notation import Condition, Split, words
from splicewise.exons.rules import Rule, RuleSet
from splicewise.formats.dna import Bases

FIRST_LEVELS = 3  # the paper's four layers: a root and three rounds of splits
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")


@dataclass(frozen=True)
class TreeSettings:
    layers: int = 40
    smallest_node: int = 16
    # A node's share of real sites is drawn towards its parent's as if by this many more sites.
    shrinkage: float = 48.0
    # A pair's share is drawn in the same way towards what its two bases predict on their own.
    pooling: float = 100.0
    # What a split's G statistic pays for each value to choose from, as 16 fit noise better than 4.
    penalty: float = 0.5


class _Choice(NamedTuple):
    gain: float
    split: Split
    holds: NDArray[np.bool_]  # for each of the node's rows


def grow_tree(
    windows: Bases, real: NDArray[np.bool_], candidates: Sequence[Candidate], settings: TreeSettings
) -> RuleSet:
    """Learn rules from rows of `candidates.WINDOW` that hold no N.

    A rule is positive if real sites are more common in its leaf than in the whole set. Rules are
    named as in the paper: I, II... in the fourth layer, then .1 for the poorer side of each later
    split and .2 for the richer.
    """
    pairs = [candidate for candidate in candidates if candidate != CONTRAST]
    codes = np.column_stack([base_codes(windows, candidate) for candidate in pairs])
    cells = (codes + 16 * np.arange(len(pairs))).astype(np.int16)
    contrasts = contrast(*pyrimidines(windows)) if CONTRAST in candidates else None
    numerals, overall = iter(_NUMERALS), float(real.mean())

    def best_split(rows: NDArray[np.intp]) -> _Choice | None:
        if real[rows].all() or not real[rows].any():
            return None
        choices = [_best_subset(cells[rows], real[rows], pairs, settings)]
        if contrasts is not None:
            choices.append(_best_threshold(contrasts[rows], real[rows], settings.smallest_node))
        best = max(choices, key=lambda choice: choice.gain)
        return best if best.gain > 1e-6 else None

    def leaves(
        rows: NDArray[np.intp], path: tuple[Condition, ...], name: str, score: float
    ) -> Iterator[Rule]:
        choice = best_split(rows) if len(path) + 1 < settings.layers else None
        if not name and (choice is None or len(path) == FIRST_LEVELS):
            name = next(numerals)
        if choice is None:
            yield Rule(name, path, score >= overall, score)
            return
        sides = {holds: rows[choice.holds == holds] for holds in (False, True)}
        for number, holds in enumerate(sorted(sides, key=lambda h: real[sides[h]].mean()), 1):
            side = sides[holds]
            share = (real[side].sum() + settings.shrinkage * score) / (
                len(side) + settings.shrinkage
            )
            step = Condition(choice.split, holds)
            yield from leaves(side, (*path, step), name and f"{name}.{number}", float(share))

    return RuleSet(leaves(np.arange(len(real)), (), "", overall))


def _deviance(real: ArrayLike, total: ArrayLike) -> NDArray:
    false = np.subtract(total, real)
    return 2 * (xlogy(total, total) - xlogy(real, real) - xlogy(false, false))


def _gains(left_real: NDArray, left: NDArray, real: int, total: int, smallest: int) -> NDArray:
    """The G statistic of each way of putting `left` of the sites on one side."""
    after = _deviance(left_real, left) + _deviance(real - left_real, total - left)
    allowed = (left >= smallest) & (total - left >= smallest)
    return np.where(allowed, _deviance(real, total) - after, -np.inf)


def _predicted_shares(reals: NDArray, totals: NDArray, share: float) -> NDArray:
    """The share of real sites that each pair would have if its bases acted independently."""
    reals, totals = reals.reshape(-1, 4, 4), totals.reshape(-1, 4, 4)
    first, second = (
        logit((reals.sum(axis, keepdims=True) + 4 * share) / (totals.sum(axis, keepdims=True) + 4))
        for axis in (2, 1)
    )
    return expit(first + second - logit(share)).reshape(-1, 16)


def _best_subset(
    cells: NDArray, real: NDArray[np.bool_], pairs: Sequence[Candidate], settings: TreeSettings
) -> _Choice:
    """With two classes, the best subset is a run of the values ranked by share (Breiman 1984)."""
    totals, reals = (
        np.bincount(part.ravel(), minlength=16 * len(pairs)).reshape(-1, 16)
        for part in (cells, cells[real])
    )
    weight = max(settings.pooling, 1e-9)  # some is needed to rank a value that the node lacks
    shares = (reals + weight * _predicted_shares(reals, totals, real.mean())) / (totals + weight)
    order = np.argsort(shares, axis=1, kind="stable")
    left_real, left = (np.take_along_axis(n, order, axis=1).cumsum(axis=1) for n in (reals, totals))
    gains = _gains(left_real, left, real.sum(), len(real), settings.smallest_node)
    gains -= settings.penalty * ((totals > 0).sum(axis=1, keepdims=True) - 1)
    best, cut = divmod(int(gains.argmax()), 16)
    names = words(len(pairs[best]))
    sides = ([c for c in side if c < len(names)] for side in np.split(order[best], [cut + 1]))
    chosen = min(sides, key=len)
    split = Split(pairs[best], frozenset(names[code] for code in chosen))
    return _Choice(gains[best, cut], split, np.isin(cells[:, best] % 16, chosen))


def _best_threshold(contrasts: NDArray, real: NDArray[np.bool_], smallest: int) -> _Choice:
    # Thresholds have two decimals, so that a written rule means exactly what was learned.
    values = np.unique(np.minimum(contrasts, 1000))
    thresholds = np.append(0.0, np.round((values[1:] + values[:-1]) / 2, 2))
    left_real, left = (
        np.sort(part).searchsorted(thresholds) for part in (contrasts[real], contrasts)
    )
    gains = _gains(left_real, left, real.sum(), len(real), smallest)
    threshold = float(thresholds[gains.argmax()])
    return _Choice(gains.max(), Split(CONTRAST, threshold=threshold), contrasts >= threshold)


def gini(rule_set: RuleSet, windows: Bases, real: NDArray[np.bool_]) -> float:
    """The paper's Gini of a whole tree: the concentration of real sites, 2 x AUC - 1.

    Leaves are ranked as they were when the tree was learned, so on other sites it can fall.
    """
    return 2 * auc_roc(real, rule_set.scores[rule_set.match_windows(windows)]) - 1
