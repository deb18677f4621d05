"""Turning scores into rows of the study's two result tables, `areas` and `curves`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.evaluation.curves import auc_pr, auc_roc, pr_curve, roc_curve, thin_curve
from splicewise.genome.motifs import Scores
from splicewise_studies.common.results import Tables
from splicewise_studies.common.uncertainty import delong_test, hanley_mcneil_se

# A method's name, and whether its model is "trained" here or MaxEntScan's "pretrained" one.
Model = tuple[str, str]
SAE: Model = ("sae", "trained")


class Measures:
    """Collects areas for every draw, and curves for the first."""

    def __init__(self) -> None:
        self.areas: list[dict[str, Any]] = []
        self.curves: list[pd.DataFrame] = []

    def add(
        self, labels: NDArray[np.bool_], scores: Mapping[Model, Scores], draw: int, **keys: object
    ) -> None:
        counts = {"true": int(labels.sum()), "false": int((~labels).sum())}
        for model, values in scores.items():
            names = {**keys, "method": model[0], "model": model[1]}
            row = {**names, "draw": draw, **counts}
            for name, measure in (("auc_roc", auc_roc), ("auc_pr", auc_pr)):
                area = measure(labels, values)
                row |= {name: area, f"{name}_se": hanley_mcneil_se(area, *counts.values())}
            if model != SAE:
                test = delong_test(labels, scores[SAE], values)
                row |= dict(zip(("sae_lead", "sae_lead_se", "p_value"), test, strict=True))
            self.areas.append(row)
            if draw == 0:
                for name, curve in (("roc", roc_curve), ("pr", pr_curve)):
                    x, y = thin_curve(*curve(labels, values))
                    self.curves.append(pd.DataFrame({**names, "curve": name, "x": x, "y": y}))

    def tables(self) -> Tables:
        return {"areas": pd.DataFrame(self.areas), "curves": pd.concat(self.curves)}
