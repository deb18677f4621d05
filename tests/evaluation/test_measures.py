import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from splicewise.errors import DataError
from splicewise.evaluation.curves import auc_pr, auc_roc, pr_curve, roc_curve, thin_curve
from splicewise.evaluation.thresholds import balanced_threshold, confusion
from splicewise_studies.common.comparison import compare, read_comparison
from splicewise_studies.common.uncertainty import (
    auc_interval,
    bootstrap_interval,
    delong_test,
    hanley_mcneil_se,
    wilson_interval,
)

tied_scores = st.lists(st.integers(0, 5), min_size=2, max_size=30)


def labelled(true, false):
    return np.arange(len(true) + len(false)) < len(true), np.array([*true, *false], float)


@given(tied_scores, tied_scores)
def test_auc_roc_agrees_with_scikit_learn(true, false):
    assert auc_roc(*labelled(true, false)) == pytest.approx(roc_auc_score(*labelled(true, false)))


@given(tied_scores, tied_scores)
def test_auc_pr_ignores_the_order_of_ties(true, false):
    labels, scores = labelled(true, false)
    assert auc_pr(labels, scores) == pytest.approx(auc_pr(labels[::-1], scores[::-1]))


def test_precision_is_interpolated_as_in_davis_and_goadrich():
    # Their Table 1: from 5 true and 5 false positives to 10 and 30, of 20 and 2,000.
    labels, scores = labelled([2] * 5 + [1] * 5 + [0] * 10, [2] * 5 + [1] * 25 + [0] * 1970)
    recall, precision = pr_curve(labels, scores)
    assert recall[5:11] == pytest.approx([0.25, 0.3, 0.35, 0.4, 0.45, 0.5])
    assert precision[5:11] == pytest.approx([0.5, 0.375, 0.318, 0.286, 0.265, 0.25], abs=1e-3)


def test_false_positives_alone_drop_precision_straight_down():
    assert auc_pr([1, 0, 1], [3, 2, 1]) == pytest.approx(0.5 + 0.5 * (1 / 2 + 2 / 3) / 2)


@pytest.mark.parametrize(
    ("labels", "scores", "cause"),
    [([1, 1], [1, 2], "both"), ([1, 0], [1, np.nan], "missing"), ([1, 0], [1], "2 labels")],
)
def test_undefined_curves_are_refused(labels, scores, cause):
    with pytest.raises(DataError, match=cause):
        auc_roc(labels, scores)


@given(st.integers(0, 1000))
def test_a_thinned_curve_keeps_its_ends_and_area(seed):
    rng = np.random.default_rng(seed)
    labels, scores = labelled(rng.normal(1, 1, 500), rng.normal(0, 1, 500))
    x, y = thin_curve(*roc_curve(labels, scores), points=100)
    assert (len(x) <= 100, x[0], y[0], x[-1], y[-1]) == (True, 0, 0, 1, 1)
    assert np.trapezoid(y, x) == pytest.approx(auc_roc(labels, scores), abs=0.003)


def test_the_balanced_threshold_ignores_class_sizes():
    rng = np.random.default_rng(0)
    labels, scores = labelled(rng.normal(2, 1, 2000), rng.normal(0, 1, 40000))
    threshold = balanced_threshold(labels, scores)
    calls = confusion(labels, scores >= threshold)
    assert threshold == pytest.approx(1, abs=0.05)
    assert calls.sensitivity == pytest.approx(calls.specificity, abs=1e-3)


def test_confusion_rates():
    calls = confusion([1, 1, 1, 0, 0], [1, 1, 0, 1, 0])
    assert calls == (2, 1, 1, 1)
    assert (calls.precision, calls.specificity, calls.accuracy) == (2 / 3, 1 / 2, 3 / 5)
    assert np.isnan(confusion([1, 0], [0, 0]).precision)


def test_hanley_mcneil_gives_their_worked_example():
    assert hanley_mcneil_se(0.85, 40, 40) == pytest.approx(0.0437, abs=1e-4)


def test_delong_agrees_with_its_definition_over_all_pairs():
    rng = np.random.default_rng(1)
    labels = np.arange(90) < 30
    first = np.round(labels * 1.5 + rng.normal(size=90))
    second = np.round(first + rng.normal(size=90))
    wins = [(np.sign(s[labels, None] - s[~labels]) + 1) / 2 for s in (first, second)]
    lead = wins[0] - wins[1]
    error = np.sqrt(lead.mean(1).var(ddof=1) / 30 + lead.mean(0).var(ddof=1) / 60)
    assert delong_test(labels, first, second)[:2] == pytest.approx((lead.mean(), error))
    assert delong_test(labels, first, 2 * first) == (0, 0, 1)


def test_delong_rejects_one_in_twenty_when_nothing_differs():
    rng = np.random.default_rng(2)
    labels = np.arange(200) < 100
    values = [delong_test(labels, *labels + rng.normal(size=(2, 200))).p_value for _ in range(1000)]
    assert np.mean(np.array(values) < 0.05) == pytest.approx(0.05, abs=0.02)


def test_intervals_agree_with_each_other():
    labels = np.arange(600) < 300
    scores = labels + np.random.default_rng(3).normal(size=600)
    resampled = bootstrap_interval(lambda r: auc_roc(labels[r], scores[r]), range(600), 0, 400)
    assert resampled == pytest.approx(auc_interval(labels, scores), abs=0.008)
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_comparison_keeps_printed_digits_and_explains_gaps(tmp_path):
    path = tmp_path / "published.tsv"
    path.write_text("item\tpublished\tnote\na\t4.00\tOurs.\nb\t7\t\nc\t1\t\n")
    table = compare(read_comparison(path), {"a": 4.0691, "b": np.int64(8)}, {"a": "More."}, "No.")
    expected = [["a", "4.00", "4.069", "Ours. More."], ["b", "7", "8", ""], ["c", "1", "NA", "No."]]
    assert table.equals(pd.DataFrame(expected, columns=["item", "published", "reproduced", "note"]))
