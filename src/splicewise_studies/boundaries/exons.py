"""The exon finder on held-out genes, and what the boundary check makes of its predictions."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from splicewise.evaluation.folds import split_folds
from splicewise.exons.finder import ExonFinder, limit_overlaps
from splicewise.exons.judges import FALSE, Judge, RuleJudge
from splicewise.exons.packing import SPACER
from splicewise.exons.rules import published_rules
from splicewise.genome.motifs import SITES, Junctions
from splicewise.training.examples import Examples
from splicewise_studies.boundaries.finder_training import LabelledGene, labelled_genes, train_finder
from splicewise_studies.boundaries.models import learn_trees
from splicewise_studies.boundaries.tree_growing import TreeSettings

# MZEF's predictions for HSERPG in the paper's Table 4, as first and last base
TABLE_4 = [
    *((1596, 1682), (2294, 2473), (1288, 1339), (512, 627), (1619, 1682), (375, 627)),
    *((1254, 1339), (351, 627), (1194, 1339), (2303, 2473), (2387, 2473), (585, 627)),
    *((1301, 1339), (1303, 1339)),
]
Judges = Mapping[str, Judge]


def _describe(
    gene: LabelledGene, start: Junctions, end: Junctions, judges: Judges
) -> dict[str, NDArray]:
    """The truth about some exons and their ends, and what each judge keeps of them."""
    columns: dict[str, NDArray] = {"start": start - SPACER, "end": end - SPACER}
    columns["exon"] = gene.is_exon(start, end)
    for site, junctions in zip(SITES, (end, start), strict=True):
        columns[site] = np.isin(junctions, gene.true[site])
    for name, judge in judges.items():
        for site, junctions in zip(SITES, (end, start), strict=True):
            scores, rulings = judge.judge(site, gene.bases, junctions)
            false = np.array([ruling.verdict == FALSE for ruling in judge.rulings[site]])
            columns[f"{name}_{site}"] = np.isnan(scores) | ~false[rulings]
        columns[f"{name}_exon"] = columns[f"{name}_donor"] & columns[f"{name}_acceptor"]
    return columns


def predict(
    genes: Mapping[int, LabelledGene],
    finder: ExonFinder,
    judges: Judges,
    prior: float,
    overlap: int,
) -> pd.DataFrame:
    """Predictions on the sense strand, made before any check as in MZEF-SPC.

    `best` marks those that stay if no overlap is allowed.
    """
    tables = []
    for number, gene in genes.items():
        start, end, _, log_odds = finder.find(gene.bases, prior)
        best_first = np.argsort(-log_odds, kind="stable")
        kept, best = (limit_overlaps(start, end, best_first, each) for each in (overlap, 0))
        columns = _describe(gene, start, end, judges)
        table = pd.DataFrame(
            {"gene": number, "probability": expit(log_odds), "best": best} | columns
        )
        tables.append(table[kept])
    return pd.concat(tables)


def effect_of_check(predicted: pd.DataFrame, judges: Sequence[str]) -> pd.DataFrame:
    """False predictions removed and true ones lost. A site that exons share counts once."""
    rows = []
    for unit, key in (("acceptor", ["start"]), ("donor", ["end"]), ("exon", ["start", "end"])):
        distinct = predicted.drop_duplicates(["gene", *key])
        for name in judges:
            true, removed = distinct[unit], ~distinct[f"{name}_{unit}"]
            counts = {"false": ~true, "false_removed": ~true & removed}
            counts |= {"true": true, "true_lost": true & removed}
            rows.append({"unit": unit, "model": name} | {k: v.sum() for k, v in counts.items()})
    return pd.DataFrame(rows)


def accuracy(
    predicted: pd.DataFrame, genes: Sequence[LabelledGene], judges: Sequence[str]
) -> pd.DataFrame:
    """Exact internal exons, coding or not, among predictions that do not overlap."""
    annotated, best = sum(len(gene.exons()[0]) for gene in genes), predicted[predicted["best"]]
    choices = {"none": best} | {name: best[best[f"{name}_exon"]] for name in judges}
    return pd.DataFrame(
        {
            **{"check": name, "genes": len(genes), "annotated": annotated, "predicted": len(own)},
            "sensitivity": 100 * own["exon"].sum() / annotated,
            "precision": 100 * own["exon"].mean(),
        }
        for name, own in choices.items()
    )


def _table_4(gene: LabelledGene, finder: ExonFinder, judges: Judges, prior: float) -> pd.DataFrame:
    """The paper's 14 exons with our probability, which is 0 if the finder never weighs one."""
    start, end = (np.array(TABLE_4) + np.array([SPACER - 1, SPACER])).T.copy()
    found = finder.signals.candidates(gene.bases)
    probability = expit(finder.log_odds(found.features, prior))
    ours = pd.Series(probability, pd.MultiIndex.from_arrays([found.start, found.end]))
    table = pd.DataFrame(_describe(gene, start, end, judges))
    return table.assign(
        probability=ours.reindex(list(zip(start, end, strict=True)), fill_value=0).to_numpy()
    )


def study_exons(
    examples: Examples,
    names: Sequence[str],
    folds: int,
    settings: TreeSettings,
    prior: float,
    overlap: int,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Predict each gene with a finder and trees from the other folds. `names` may be empty."""
    genes, published = labelled_genes(examples), RuleJudge(published_rules())
    fold_of = examples.folds(folds, np.random.default_rng(seed))
    hserpg = names.index("HSERPG") if "HSERPG" in names else -1
    tables = {name: pd.DataFrame(columns=["start"]) for name in ("hserpg", "hserpg_found")}
    parts = []
    for train, test in split_folds(fold_of):
        finder = train_finder([genes[record] for record in train.tolist()])
        trees = learn_trees(examples.subset(fold_of != fold_of[test[0]]), settings)
        judges = {"published": published, "learned": RuleJudge(trees)}
        held = {record: genes[record] for record in test.tolist()}
        parts.append(predict(held, finder, judges, prior, overlap))
        if hserpg in held:
            tables["hserpg"] = _table_4(genes[hserpg], finder, judges, prior)
            tables["hserpg_found"] = parts[-1][parts[-1]["gene"] == hserpg]
    predicted = pd.concat(parts)
    return tables | {
        "exon_check": effect_of_check(predicted, list(judges)),
        "exon_accuracy": accuracy(predicted, genes, list(judges)),
    }
