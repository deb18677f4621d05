"""The shipped models, on genes that none of them was trained on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from splicewise.exons.finder import load_finder
from splicewise.exons.judges import REAL, load_judge
from splicewise.genome.motifs import SITES
from splicewise.training.examples import Examples
from splicewise_studies.boundaries.exons import accuracy, effect_of_check, predict
from splicewise_studies.boundaries.finder_training import labelled_genes
from splicewise_studies.boundaries.measures import at_same_share, left_over, trade_off
from splicewise_studies.boundaries.proximal import proximal_sites


def study_shipped(
    examples: Examples, models: Sequence[str], prior: float, overlap: int
) -> dict[str, pd.DataFrame]:
    """Each model at its own cut-off, and keeping as many real sites as the published rules."""
    judges = {name: load_judge(name) for name in ("published", *models)}
    rows, curves = [], []
    for site in SITES:
        sites, kept = proximal_sites(examples, site), {}
        for name, judge in judges.items():
            scores, rulings = judge.judge(site, sites.bases, sites.junctions)
            kept[name] = np.array([r.verdict == REAL for r in judge.rulings[site]])[rulings]
            cut_offs = {"own": left_over(sites.real, kept[name])}
            cut_offs["matched"] = (
                cut_offs["own"]
                if name == "published"
                else at_same_share(sites.real, scores, kept["published"])
            )
            rows += [{"site": site, "model": name, "cut_off": k} | v for k, v in cut_offs.items()]
            curves.append(trade_off(sites.real, scores).assign(site=site, model=name))
    genes = labelled_genes(examples)
    predicted = predict(dict(enumerate(genes)), load_finder(), judges, prior, overlap)
    return {
        "shipped_sites": pd.DataFrame(rows),
        "shipped_curves": pd.concat(curves),
        "shipped_check": effect_of_check(predicted, list(judges)),
        "shipped_accuracy": accuracy(predicted, genes, list(judges)),
    }
