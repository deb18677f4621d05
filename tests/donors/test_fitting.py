from itertools import combinations, permutations, product

import numpy as np
import pytest

from splicewise.errors import DataError
from splicewise.formats.dna import N, encode
from splicewise.genome.motifs import SITES, Window
from splicewise.training.fitting import ESTIMATORS, WINDOWS, fit_scorer
from splicewise.training.fitting.counts import pair_frequencies
from splicewise.training.fitting.maxent import MaximumEntropy
from splicewise.training.fitting.mdd import DependenceTree

CONSENSUS = {"donor": "CAGGTAAGTAT", "acceptor": "TTTTCTTTTCTTTTCTTCAGGTT"}


def sample(method, site, fidelity, count=1500, motif=None, seed=0):
    """Windows in which each base is the consensus with a chance of `fidelity`, else random."""
    rng = np.random.default_rng([seed, count])
    consensus = encode(CONSENSUS[site])[: WINDOWS[method][site].length]
    windows = rng.integers(4, size=(count, len(consensus)), dtype=np.uint8)
    windows = np.where(rng.random(windows.shape) < fidelity, consensus, windows)
    at = slice(3, 5) if site == "donor" else slice(18, 20)
    windows[:, at] = encode(motif) if motif else consensus[at]
    return windows


def every_word(length):
    return np.array(list(product(range(4), repeat=length)), np.uint8)


def joint(factors, length):
    words = every_word(length)
    shares = np.prod([table[tuple(words[:, list(at)].T)] for at, table in factors], axis=0)
    return shares.reshape((4,) * length)


@pytest.mark.parametrize(("method", "site"), list(product(ESTIMATORS, SITES)))
def test_true_sites_outscore_false_ones_and_broken_ones(method, site):
    scorer = fit_scorer(method, site, sample(method, site, 0.6), sample(method, site, 0, seed=1))
    true, false, broken = (
        scorer.score_windows(sample(method, site, fidelity, 200, motif))
        for fidelity, motif in ((0.6, None), (0, None), (0.6, "CC"))
    )
    assert np.quantile(true, 0.25) > np.quantile(false, 0.75)
    assert np.isfinite(broken).all()
    assert (broken < true - 5).all()


@pytest.mark.parametrize("method", ESTIMATORS)
def test_gc_donors_are_scored_on_their_merits_and_leave_gt_scores_alone(method):
    true, false = sample(method, "donor", 0.5), sample(method, "donor", 0, seed=1)
    with_gc = np.vstack([true, sample(method, "donor", 0.9, 60, "GC")])
    plain, taught = (fit_scorer(method, "donor", each, false) for each in (true, with_gc))
    assert taught.score_windows(false) == pytest.approx(plain.score_windows(false), abs=1e-4)

    def cost_of_gc(fidelity):
        gt, gc = (sample(method, "donor", fidelity, 50, motif) for motif in ("GT", "GC"))
        return np.mean(taught.score_windows(gt) - taught.score_windows(gc))

    assert 0 < cost_of_gc(1) < cost_of_gc(0.5) < cost_of_gc(0)


def test_sae_is_the_papers_sum():
    true, false = sample("sae", "donor", 0.6, 300), sample("sae", "donor", 0, 400)

    def conditionals(windows, site):
        same = windows == site
        return sum(same[same[:, j], i].mean() for i, j in permutations([0, 1, 2, *range(5, 11)], 2))

    expected = [conditionals(true, site) - conditionals(false, site) for site in false[:10]]
    scores = fit_scorer("sae", "donor", true, false).score_windows(false[:10])
    assert scores == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("length", "distance"), [(7, 6), (8, 4)])
def test_maxent_matches_each_constrained_pair_and_adds_no_higher_order(length, distance):
    rng = np.random.default_rng(0)
    flanks = rng.integers(4, size=(3000, length), dtype=np.uint8)
    for position in range(3, length):
        copied = rng.random(len(flanks)) < 0.4
        flanks[copied, position] = flanks[copied, position - rng.integers(1, 4)]
    shares, targets = joint(MaximumEntropy().factors(flanks), length), pair_frequencies(flanks, 200)
    for i, j in combinations(range(length), 2):
        if j - i <= distance:
            others = tuple(set(range(length)) - {i, j})
            assert shares.sum(axis=others) == pytest.approx(targets[i, j], rel=5e-3)
    three_way = np.diff(np.diff(np.diff(np.log(shares), axis=2), axis=3), axis=5)
    assert np.abs(three_way).max() < 1e-9


@pytest.mark.parametrize("method", ["maxent", "mdd", "mm1", "wmm"])
def test_scores_are_log_ratios_of_distributions(method):
    flat = np.insert(every_word(7), [3, 3], encode("GT"), axis=1)
    true = np.vstack([sample(method, "donor", 0.9), sample(method, "donor", 0.2)])
    scores = fit_scorer(method, "donor", true, flat).score_windows(flat)
    assert np.mean(2.0 ** (scores - 4)) == pytest.approx(1, abs=1e-3)


def test_mdd_splits_on_dependence_unless_leaves_would_be_too_small():
    true = np.vstack([sample("mdd", "donor", 0.95, 400), sample("mdd", "donor", 0, 401)])
    windows, labels = np.vstack([true, sample("mdd", "donor", 0)]), np.arange(2301) < 801
    tree, stump, matrix = (
        model.fit(windows, labels).decision_function(true)
        for model in (DependenceTree(), DependenceTree(min_leaf=401), ESTIMATORS["wmm"]())
    )
    assert stump == pytest.approx(matrix, abs=1e-4)
    assert tree.mean() > matrix.mean() + 0.5


@pytest.mark.parametrize("method", ESTIMATORS)
@pytest.mark.parametrize("window", [Window(1, 3), Window(6, 12)])
def test_one_site_of_each_class_gives_finite_scores_in_any_window(method, window):
    windows = np.random.default_rng(0).integers(4, size=(50, window.length), dtype=np.uint8)
    windows[:2, window.before : window.before + 2] = encode("GT")
    model = ESTIMATORS[method]("donor", window).fit(windows[:2], [True, False])
    assert np.isfinite(model.decision_function(windows)).all()


def test_windows_with_n_are_left_out_and_an_empty_class_is_refused():
    true, false = sample("wmm", "donor", 0.6), sample("wmm", "donor", 0)
    unknown = true.copy()
    unknown[:, 0] = N
    scores = fit_scorer("wmm", "donor", np.vstack([true, unknown]), false).score_windows(true)
    assert (scores == fit_scorer("wmm", "donor", true, false).score_windows(true)).all()
    with pytest.raises(DataError, match="0 true and 1500 false"):
        fit_scorer("wmm", "donor", unknown, false)
