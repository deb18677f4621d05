"""The probabilities of the `family` and `blend` models, with the reasons for them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.factors.family import FamilyModel
from splicewise.factors.nearest import nearest_factors
from splicewise.factors.regions import WINDOW, Region, biased_regions
from splicewise.factors.search import Hits
from splicewise.formats.proteins import pack

Columns = dict[str, NDArray]
PROBABILITIES = ("probability", "rna_related", "factor_if_rna")
_REGIONS_OF_A_KIND = 3


class Pool(NamedTuple):
    """The share of factors among the user's proteins, and of RNA-binding ones among the rest."""

    prevalence: float
    rna_binding: float

    def log_odds(self, fits: NDArray) -> NDArray[np.float64]:
        """From class likelihoods, the log odds behind each of `PROBABILITIES`.

        >>> np.exp(Pool(0.2, 0.5).log_odds(np.zeros((1, 3)))).round(2).tolist()
        [[0.25, 1.5, 0.5]]
        """
        rest = 1 - self.prevalence
        shares = [self.prevalence, rest * self.rna_binding, rest * (1 - self.rna_binding)]
        with np.errstate(divide="ignore"):
            factor, binding, other = (fits + np.log(shares)).T
        against, related = np.logaddexp(binding, other), np.logaddexp(factor, binding)
        return np.column_stack([factor - against, related - other, factor - binding])


def blend_fits(fits: NDArray, second_opinion: NDArray) -> NDArray[np.float64]:
    """Go halfway to other log likelihood ratios, of factors to each of the other two classes.

    >>> blend_fits(np.array([[1.0, 0, 0]]), np.array([[3, -1]])).tolist()
    [[1.0, -1.0, 1.0]]
    """
    factor = fits[:, :1]
    return np.hstack([factor, (fits[:, 1:] + factor - second_opinion) / 2])


def explain(
    model: FamilyModel,
    sequences: list[str],
    pool: Pool,
    second_opinion: Callable[[Sequence[str]], NDArray] | None = None,
) -> Columns:
    """Every column of the table but `protein`. Text is None where there is none."""
    packed, count = pack(sequences), len(sequences)
    hits, lengths = model.index.search(packed), np.diff(packed.bounds)
    composition, kin = model.from_composition(sequences), model.from_relatives(hits, count)
    opinions = second_opinion(sequences) if second_opinion else None

    def log_odds(rows: NDArray, composition: NDArray, kin: NDArray) -> NDArray:
        fits = model.fits(composition, kin)
        return pool.log_odds(fits if opinions is None else blend_fits(fits, opinions[rows]))

    whole = log_odds(np.arange(count), composition, kin)

    matches = nearest_factors(model, sequences, hits)
    nearest, (identity, coverage) = np.full(count, None), np.full((2, count), np.nan)
    for row, match in matches.items():
        nearest[row], identity[row] = match.name, match.identity
        coverage[row] = (match.end - match.start) / lengths[row]

    # A region's effect is what the odds lose without it: its residues, or its relatives.
    biased = biased_regions(packed, _REGIONS_OF_A_KIND)
    matched = [Region(row, "match", match.start, match.end) for row, match in matches.items()]
    regions = biased + matched
    rows = np.array([region.protein for region in regions], np.intp)
    composition, kin = composition[rows], kin[rows]
    rests = [sequences[row][:start] + sequences[row][end:] for row, _, start, end in biased]
    if biased:
        composition[: len(biased)] = model.from_composition([rest or "X" for rest in rests])
    kin[len(biased) :] = model.from_relatives(_outside(hits, matched, count), count)[list(matches)]
    effects = np.exp(whole[rows, 0] - log_odds(rows, composition, kin)[:, 0])
    effects[[number for number, rest in enumerate(rests) if len(rest) < WINDOW]] = np.nan
    return {
        **dict(zip(PROBABILITIES, np.exp(-np.logaddexp(0, -whole)).T, strict=True)),
        "in_training": np.array([model.class_of.get(text, "no") for text in sequences], object),
        "nearest_factor": nearest,
        "identity": identity,
        "coverage": coverage,
        "length": lengths,
        "regions": _spell_out(regions, effects, count),
    }


def _outside(hits: Hits, regions: Sequence[Region], count: int) -> Hits:
    """The hits that lie outside the regions, of which a protein has one at most."""
    starts, ends = np.zeros((2, count), np.intp)
    for row, _, start, end in regions:
        starts[row], ends[row] = start, end
    return hits.take((hits.middle < starts[hits.query]) | (hits.middle >= ends[hits.query]))


def _spell_out(regions: Sequence[Region], effects: NDArray, count: int) -> NDArray:
    """Such as `match:14-91:x35;rs_rich:198-247:x4.2`, counting from 1 as UniProt does."""
    texts = np.full(count, None)
    for region, effect in sorted(zip(regions, effects, strict=True), key=lambda p: p[0].start):
        text = f"{region.kind}:{region.start + 1}-{region.end}"
        if not np.isnan(effect):
            text += ":x" + np.format_float_positional(effect, 2, fractional=False, trim="-")
        earlier = texts[region.protein]
        texts[region.protein] = f"{earlier};{text}" if earlier else text
    return texts
