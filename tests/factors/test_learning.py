from dataclasses import replace
from math import comb

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from splicewise.evaluation.curves import auc_roc
from splicewise.evaluation.folds import split_folds
from splicewise.factors.classifier import probabilities
from splicewise.factors.composition import compositions
from splicewise.factors.descriptors import DESCRIPTORS, describe
from splicewise.factors.models import load_model
from splicewise_studies.factors.beyond import sequence_svms, validate_models
from splicewise_studies.factors.export import export_svm
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.metrics import measure
from splicewise_studies.factors.paper import PAPERS_BEST, PaperFeatures, validate_feature_sets
from splicewise_studies.factors.relatives import Relatives, find_homologues
from splicewise_studies.factors.selection import compare_dipeptides
from splicewise_studies.factors.shipped_binding import fit_binding
from splicewise_studies.factors.svm import SvmGrid
from splicewise_studies.factors.validation import (
    balanced_accuracy,
    held_out_scores,
    mean_merits,
    validate,
)

GRID = {"costs": [0.1, 1, 10], "gammas": [0.1, 1]}


def linking(query, target):
    query, target = np.asarray(query), np.asarray(target)
    return Hits(query, target, np.full(len(query), 70), np.full(len(query), 90), query, target)


def all_models(study):
    size, rng = len(study.labels), np.random.default_rng(1)
    features = PaperFeatures(study, rng.random((size, 400), np.float32), 0.05, 3)
    hits = linking(*rng.integers(size, size=(2, 200)))
    paper = validate_feature_sets(features, GRID, names=["domains", PAPERS_BEST])
    return paper | validate_models(study, hits, sequence_svms(study, None))


def test_no_label_reaches_the_model_or_threshold_that_judges_it(study):
    hidden = (study.folds == 0) | (study.roles == "test")
    before, after = all_models(study), all_models(replace(study, labels=study.labels ^ hidden))
    assert len(before) == 8
    for name, model in before.items():
        assert np.array_equal(
            model.margins[study.folds == 0], after[name].margins[study.folds == 0]
        )
        assert not np.allclose(
            model.margins[study.folds == 1], after[name].margins[study.folds == 1]
        )
    blind = all_models(replace(study, labels=study.labels ^ (study.roles == "test")))
    for name, model in before.items():
        assert np.array_equal(model.scores, blind[name].scores)
        assert model.threshold == blind[name].threshold


def test_the_grid_search_gives_the_answer_of_scikit_learn(study):
    train = study.rows("train")
    values = compositions(study.proteins["sequence"].iloc[train].tolist())[0]
    labels, folds = study.labels[train], study.folds[train]
    scores = held_out_scores(SvmGrid(lambda _: values, labels, **GRID), folds)
    peer = GridSearchCV(
        make_pipeline(StandardScaler(), SVC(kernel="rbf", class_weight="balanced")),
        {"svc__C": GRID["costs"], "svc__gamma": [gamma / 20 for gamma in GRID["gammas"]]},
        scoring="balanced_accuracy",
        cv=list(split_folds(folds)),
    ).fit(values, labels)
    merits = mean_merits(scores, labels, folds, balanced_accuracy)
    assert merits == pytest.approx(peer.cv_results_["mean_test_score"])


def test_a_feature_set_with_nothing_selected_scores_all_alike(study):
    features = PaperFeatures(study, None, 0.05, domain_min_factors=999)
    model = validate_feature_sets(features, GRID, names=["domains"])["domains"]
    assert len(set(model.scores[study.rows("test")])) == 1


def test_dipeptides_are_tested_by_the_upper_tail():
    labels = np.arange(10) < 3
    present = np.zeros((10, 400))
    present[[0, 1, 2, 3], 0] = present[3:, 1] = 0.5
    tested = compare_dipeptides(present, labels, 0.05)
    assert tested["p_value"][0] == pytest.approx(comb(4, 3) / comb(10, 3))
    assert tested["dipeptide"][tested["significant"]].tolist() == ["AA"]


def test_a_protein_is_not_its_own_relative(study):
    train, test = study.rows("train"), study.rows("test")
    hits = linking([train[0], test[0]], [train[0], train[1]])
    features = Relatives(hits, study).features(train)
    assert np.flatnonzero(features.any(axis=1)).tolist() == [test[0]]
    assert find_homologues(hits, study, 0.3)["homologue"][test].tolist() == list(test == test[0])


def test_precision_is_for_the_given_prevalence():
    labels = np.arange(200) < 100
    margins = np.r_[[1.0] * 80, [-1.0] * 20, [1.0] * 10, [-1.0] * 90]
    found = measure(labels, margins, prevalence=0.02, seed=1)
    assert found["precision"] == pytest.approx(0.016 / (0.016 + 0.098))
    assert found["mcc"] == pytest.approx(matthews_corrcoef(labels, margins > 0))
    for name in ("sensitivity", "specificity", "auc_roc", "auc_pr", "mcc", "precision"):
        assert found[f"{name}_low"] < found[name] < found[f"{name}_high"]


def test_an_exported_model_is_the_validated_one_and_is_calibrated(study, tmp_path):
    svms, train, test = sequence_svms(study, None)["sequence"], *map(study.rows, ("train", "test"))
    model = validate(svms, study.labels, study.folds, test, auc_roc)
    export_svm(svms, model, study, features=DESCRIPTORS).save(tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    scores = loaded.scores(describe(study.proteins["sequence"].iloc[test].tolist()))
    assert scores == pytest.approx(model.scores[test], abs=0.01)
    share, about = study.labels[train].mean(), loaded.metadata
    chances = probabilities(model.scores[train], about["slope"], about["offset"], share)
    assert chances.mean() == pytest.approx(share, abs=0.005)


def test_the_binding_svm_learns_from_embeddings_and_gives_log_likelihood_ratios():
    rng = np.random.default_rng(0)
    related = pd.DataFrame({"class": np.repeat([0, 1], [40, 160]), "cluster": np.arange(200) // 2})
    shift = np.r_[2, np.zeros(3)]
    embeddings = rng.normal(size=(200, 4)) + np.outer(related["class"] == 0, shift)
    svm = fit_binding(related, embeddings, "any", fold_count=5, seed=1)
    against, even, in_favour = svm.log_odds(np.outer([0, 0.5, 1], shift).astype(np.float32))
    assert against < -1 < even < 1 < in_favour  # though only a fifth were factors
