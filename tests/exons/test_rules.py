import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.assets import SHIPPED
from splicewise.errors import DataError
from splicewise.exons.candidates import contrast, pyrimidines
from splicewise.exons.notation import Condition, Split, parse_condition, words, write_condition
from splicewise.exons.rules import RuleSet, load_rules, published_rules, save_rules
from splicewise.formats.dna import decode, encode
from splicewise.formats.model_file import save_arrays
from splicewise.genome.motifs import SITES
from splicewise.training.examples import from_windows
from splicewise_studies.boundaries.proximal import proximal_sites
from splicewise_studies.common.hs3d import FLANK, read_hs3d


def meets(rule, window):
    """A rule read straight from the paper, on 40 letters around the junction."""

    def answer(split):
        if split.candidate:
            letters = (window[20 + p - 1 if p > 0 else 20 + p] for p in split.candidate)
            return "".join(letters) in split.values
        before, after = (sum(map(part.count, "CT")) for part in (window[:18], window[20:38]))
        ratios = [count / ((18 - count) or 1e-9) for count in (before, after)]
        return ratios[0] / (ratios[1] or 1e-9) >= split.threshold

    return all(answer(split) == holds for split, holds in rule.conditions)


@pytest.mark.parametrize(("site", "size", "negative"), [("donor", 15, 9), ("acceptor", 22, 12)])
def test_every_possible_window_meets_exactly_one_published_rule(site, size, negative):
    # A window acts only through its answers to the rules' questions: try all sets of answers.
    rules = published_rules()[site].rules
    assert (len(rules), sum(not rule.positive for rule in rules)) == (size, negative)
    splits = list({condition.split for rule in rules for condition in rule.conditions})
    answers = np.arange(1 << len(splits), dtype=np.uint32)
    met = np.zeros(len(answers), np.uint8)
    for rule in rules:
        asked = sum(1 << splits.index(split) for split, _ in rule.conditions)
        wanted = sum(holds << splits.index(split) for split, holds in rule.conditions)
        met += answers & asked == wanted
    assert (met == 1).all()


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("load", [published_rules, lambda: load_rules(SHIPPED / "tree.npz")])
def test_compiled_evaluator_agrees_with_plain_reading(site, load):
    rule_set, rng = load()[site], np.random.default_rng(1)
    windows = rng.integers(4, size=(600, 40), dtype=np.uint8)
    windows[:300, :18] |= rng.random((300, 18)) < 0.6  # pyrimidine tracts, some of them pure
    windows[:20, 20:] &= 2  # purines alone
    for window, leaf in zip(windows, rule_set.match_windows(windows), strict=True):
        assert meets(rule_set.rules[leaf], decode(window))


def test_a_window_with_n_or_past_the_end_meets_no_rule():
    donors = published_rules()["donor"]
    leaves = donors.match(encode("TTTTCAGGTAAGTAN"), [6, 7, 8, -1, 99])
    assert leaves[[0, 2, 3, 4]].tolist() == [-1] * 4
    assert donors.rules[leaves[1]].name == "VIII.2"


@given(st.frozensets(st.sampled_from(words(2)), min_size=1), st.booleans())
def test_notation_round_trip(values, holds):
    condition = Condition(Split((-3, 1), values), holds)
    assert parse_condition(write_condition(condition)) == condition


def test_rules_with_a_gap_or_an_overlap_are_refused():
    rules = published_rules()["donor"].rules
    for broken in (rules[1:], [*rules, rules[0]]):
        with pytest.raises(ValueError, match="overlap or leave a gap"):
            RuleSet(broken)


def test_model_file_round_trip_and_damage(tmp_path):
    save_rules(tmp_path / "rules.npz", published_rules(), {})
    for site, rule_set in load_rules(tmp_path / "rules.npz").items():
        assert [r[:3] for r in rule_set.rules] == [r[:3] for r in published_rules()[site].rules]
    save_arrays(tmp_path / "empty.npz", "rules", {"rules": {"donor": [], "acceptor": []}}, {})
    with pytest.raises(DataError, match="damaged"):
        load_rules(tmp_path / "empty.npz")


@pytest.mark.parametrize(
    ("site", "file", "counts", "shares"),
    [
        ("donor", "EI_true.zip", (2796, 12775), (93.3, 90.4)),
        ("acceptor", "IE_true.zip", (2880, 15866), (87.6, 83.7)),
    ],
)
def test_published_rules_match_an_independent_implementation(mirror, site, file, counts, shares):
    hs3d = read_hs3d(mirror / file).windows
    sites = proximal_sites(from_windows(hs3d, FLANK, site, True, np.arange(len(hs3d)), ""), site)
    rule_set, windows, real = published_rules()[site], sites.windows(), sites.real
    kept = rule_set.positive[rule_set.match_windows(windows)]
    assert (real.sum(), (~real).sum()) == counts
    assert (100 * kept[real].mean(), 100 - 100 * kept[~real].mean()) == pytest.approx(
        shares, abs=0.05
    )
    if site == "acceptor":
        pooled = [contrast(*np.mean(pyrimidines(windows[rows]), axis=1)) for rows in (real, ~real)]
        assert pooled == pytest.approx([3.63, 0.90], abs=0.005)
