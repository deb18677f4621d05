from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from splicewise.exons.candidates import (
    CONTRAST,
    base_codes,
    contrast,
    paper_candidates,
    pyrimidines,
)
from splicewise.exons.notation import words
from splicewise.formats.dna import encode
from splicewise.training.examples import from_gene
from splicewise_studies.boundaries.proximal import proximal_sites
from splicewise_studies.boundaries.tree_growing import TreeSettings, gini, grow_tree

WINDOWS = np.random.default_rng(0).integers(4, size=(3000, 40), dtype=np.uint8)


def test_the_papers_candidates():
    for site, singles, adjacent in (("donor", 12, 12), ("acceptor", 10, 10)):
        sizes = [len(candidate) for candidate in paper_candidates(site)]
        assert (sizes.count(1), sizes.count(2)) == (singles, adjacent + 25)
        assert (CONTRAST in paper_candidates(site)) == (site == "acceptor")


def test_one_split_finds_a_planted_subset_of_pairs():
    planted = {"AC", "CA", "GG", "TT", "TA"}
    real = np.isin(base_codes(WINDOWS, (-2, 5)), [words(2).index(pair) for pair in planted])
    tree = grow_tree(WINDOWS, real, paper_candidates("donor"), TreeSettings())
    assert [(rule.name, rule.positive) for rule in tree.rules] == [("I", False), ("II", True)]
    assert tree.rules[1].conditions[0].split[:2] == ((-2, 5), planted)
    assert gini(tree, WINDOWS, real) == 1


def test_one_split_finds_a_planted_contrast():
    real = contrast(*pyrimidines(WINDOWS)) >= 2.3
    tree = grow_tree(WINDOWS, real, paper_candidates("acceptor"), TreeSettings())
    assert len(tree.rules) == 2
    assert (tree.positive[tree.match_windows(WINDOWS)] == real).all()


def test_without_pooling_no_subset_beats_the_one_chosen():
    windows = WINDOWS % 3  # nine pairs, so that every subset can be tried
    codes, rng = base_codes(windows, (-1, 3)), np.random.default_rng(1)
    real = rng.random(len(codes)) < rng.random(16)[codes]
    tree = grow_tree(windows, real, [(-1, 3)], TreeSettings(layers=2, pooling=0))

    def g_statistic(side):
        table = np.bincount(2 * side + real, minlength=4).reshape(2, 2)
        return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic

    subsets = (each for size in range(1, 5) for each in combinations(np.unique(codes), size))
    best = max(g_statistic(np.isin(codes, subset)) for subset in subsets)
    assert g_statistic(tree.match_windows(windows)) == pytest.approx(best)


def test_the_extended_tree_refines_the_four_layer_one_down_to_16_sites():
    real = np.random.default_rng(2).random(len(WINDOWS)) < 0.3
    candidates = paper_candidates("acceptor")
    short = grow_tree(WINDOWS, real, candidates, TreeSettings(layers=4))
    full = grow_tree(WINDOWS, real, candidates, TreeSettings())
    paths = {rule.name: rule.conditions for rule in short.rules}
    assert len(paths) <= 8 < len(full.rules)
    assert all(rule.conditions[:3] == paths[rule.name.split(".")[0]] for rule in full.rules)
    assert np.bincount(full.match_windows(WINDOWS)).min() >= 16


def test_proximal_motifs_lie_wholly_within_50_bases():
    for site, motif, shift in (("donor", "GT", 0), ("acceptor", "AG", 2)):
        for starts, inside in (((50, 148), True), ((49, 149), False)):
            letters = ["C"] * 200
            for start in (100 - shift, *starts):
                letters[start : start + 2] = motif
            labels = dict.fromkeys(("donor", "acceptor"), np.array([100]))
            sites = proximal_sites(
                from_gene(encode("".join(letters)), (0, 200), labels, 0, ""), site
            )
            assert sites.junctions[sites.real].tolist() == [100]
            assert sites.junctions[~sites.real].tolist() == [s + shift for s in starts if inside]
