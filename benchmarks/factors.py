"""Time the factor study's PSSMs and grid search beside the plain ways, and `splicewise factors`.

    python benchmarks/factors.py pssm|grid|predict [--work results/work/factors]

The proteins are those of a finished factor study.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits
from timing import measure, print_table

from splicewise.evaluation.folds import split_folds
from splicewise.factors.composition import compositions
from splicewise.factors.predict import predict_factors
from splicewise_studies.factors.candidates import shortlist_database, shortlist_proteome
from splicewise_studies.factors.database import make_database
from splicewise_studies.factors.homology import search
from splicewise_studies.factors.programs import Cost, write_numbered
from splicewise_studies.factors.pssm import PsiBlast, pssm_vector, run_psiblast
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import HUMAN, read_table, split_study
from splicewise_studies.factors.svm import SvmGrid
from splicewise_studies.factors.validation import balanced_accuracy, held_out_scores, mean_merits


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result, and the CPU seconds of this process and the programs that it ran."""
    before = sum(os.times()[:4])
    return work(*arguments), sum(os.times()[:4]) - before


def time_pssms(proteins: pd.DataFrame, options: argparse.Namespace, folder: Path) -> None:
    human = proteins[proteins["species"] == HUMAN]
    proteome, used = human["sequence"].tolist(), np.flatnonzero(human["used"])
    chosen = np.random.default_rng(options.seed).choice(len(used), options.proteins, replace=False)
    queries = [proteome[row] for row in used[chosen]]
    whole = make_database(proteome, folder)

    def plain() -> list[np.ndarray]:
        matrices = (run_psiblast(query, whole, ("-num_iterations", 3), Cost()) for query in queries)
        return [pssm_vector(q, m.scores) for q, m in zip(queries, matrices, strict=True)]

    expected, plain_cpu = timed(plain)
    rows = [{"method": "plain psiblast", "CPU s a protein": plain_cpu / len(queries)}]

    def add(method: str, databases: list, prefilter_cpu: float) -> None:
        psiblast = PsiBlast(Store(folder / method))
        matrices, cpu = timed(lambda: list(map(psiblast.matrix, queries, databases)))
        vectors = (pssm_vector(q, m.scores) for q, m in zip(queries, matrices, strict=True))
        agreement = [np.corrcoef(a, b)[0, 1] for a, b in zip(vectors, expected, strict=True)]
        each = cpu / len(queries) + prefilter_cpu
        quantiles = {"median r": 0.5, "10th percentile": 0.1, "lowest": 0}
        rows.append(
            {"method": method, "CPU s a protein": each, "of which prefilter": prefilter_cpu}
            | {"times less": plain_cpu / len(queries) / each}
            | {name: f"{np.quantile(agreement, q):.4f}" for name, q in quantiles.items()}
        )

    # The whole all-against-all search is charged, in equal shares, to the proteins that it serves.
    store = Store(options.store)
    hits = search(proteome, proteome, store)
    lists, cpu = timed(shortlist_proteome, hits, proteome, used.tolist())
    add("proteome", [lists[i] for i in chosen], (store.cost.cpu_seconds + cpu) / len(used))
    lists, cpu = timed(shortlist_database, queries, [proteome], Store(folder))
    add("as another database", [lists[i] for i in range(len(queries))], cpu / len(queries))
    print_table(rows)


def time_grid(proteins: pd.DataFrame, options: argparse.Namespace, folder: Path) -> None:
    study = split_study(proteins, 5, options.seed)
    train, costs, gammas = study.rows("train"), [0.125, 0.5, 2, 8], [0.0625, 0.25, 1]
    labels, folds = study.labels[train], study.folds[train]
    both = compositions(proteins["sequence"].iloc[train].tolist())
    features = dict(zip(("amino-acids", "dipeptides"), both, strict=True))

    def compare(name: str, values: np.ndarray) -> dict[str, object]:
        svms = SvmGrid(lambda _: values, labels, costs, gammas)
        ours, cpu = timed(
            lambda: mean_merits(held_out_scores(svms, folds), labels, folds, balanced_accuracy)
        )
        peer = GridSearchCV(
            make_pipeline(StandardScaler(), SVC(kernel="rbf", class_weight="balanced")),
            {"svc__C": costs, "svc__gamma": [gamma / values.shape[1] for gamma in gammas]},
            scoring="balanced_accuracy",
            cv=list(split_folds(folds)),
            refit=False,
        )
        _, peer_cpu = timed(peer.fit, values, labels)
        return {
            "features": name,
            "GridSearchCV CPU s": peer_cpu,
            "ours CPU s": cpu,
            "times faster": peer_cpu / cpu,
            "same choice": peer.best_index_ == ours.argmax(),
            "largest difference": f"{np.abs(peer.cv_results_['mean_test_score'] - ours).max():.1e}",
        }

    print_table([compare(options.features, features[options.features])])


def time_predictions(proteins: pd.DataFrame, options: argparse.Namespace, folder: Path) -> None:
    proteome, rows = proteins["sequence"][proteins["species"] == HUMAN].tolist(), []
    predict_factors({"warm-up": proteome[0]})
    fasta, table = folder / "proteins.fa", folder / "table.tsv"
    for model, count in product(("sequence", "family"), (1, len(proteome))):
        write_numbered(fasta, proteome[:count])
        command = ["splicewise", "factors", fasta, "--model", model, "-o", table]
        usage = measure([sys.executable, "-m", *command])
        rows.append(
            {"model": model, "proteins": count, "CPU s": usage.cpu, "MB": round(usage.peak_mb)}
        )
    print_table(rows)


if __name__ == "__main__":
    parts = {"pssm": time_pssms, "grid": time_grid, "predict": time_predictions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--work", type=Path, default=Path("results/work/factors"))
    parser.add_argument("--store", type=Path, default=Path("results/work/factors-store"))
    parser.add_argument("--proteins", type=int, default=200, help="how many PSSMs to compare")
    parser.add_argument("--features", choices=["amino-acids", "dipeptides"], default="amino-acids")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        parts[options.part](read_table(options.work / "proteins.tsv"), options, Path(name))
