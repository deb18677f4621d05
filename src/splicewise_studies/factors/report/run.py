"""What the rules of the factor study computed, gathered for its report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from splicewise.factors.rbf import Matrix
from splicewise_studies.factors.feature_files import load_chunks
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.metrics import measure
from splicewise_studies.factors.paper import BASIC, HYBRID
from splicewise_studies.factors.relatives import find_homologues
from splicewise_studies.factors.report.origin import describe_origins
from splicewise_studies.factors.study import Rows, Study, read_table, split_study
from splicewise_studies.factors.uniprot import read_domain_names
from splicewise_studies.factors.validation import Validated, load_validated

# Measures that are shown in per cent, as the paper shows them
PERCENTAGES = ("sensitivity", "specificity", "accuracy", "precision")
TITLES = {"auc_roc": "AUC-ROC", "auc_pr": "AUC-PR", "mcc": "MCC"}


@dataclass(frozen=True)
class Run:
    settings: Mapping[str, Any]
    seed: int
    study: Study
    redundancy: pd.DataFrame
    pssm: Matrix
    without_hits: Rows
    example_pssm: tuple[int, np.ndarray]  # a protein's row, and its matrix
    svms: dict[str, Validated]
    models: dict[str, Validated]
    homologues: pd.DataFrame
    domain_names: dict[str, str]
    origin: str  # of the protein tables, in words
    _measured: dict = field(default_factory=dict)

    def margins(self, name: str) -> np.ndarray:
        """How far each protein lies above a threshold, by a model that never saw it."""
        model = (self.svms | self.models)[name]
        return np.where(self.study.roles == "train", model.margins, model.scores - model.threshold)

    def measure(self, name: str, rows: Rows) -> dict[str, float]:
        """A model's measures on these proteins."""
        key = name, rows.tobytes()
        if key not in self._measured:
            labels, margins = self.study.labels[rows], self.margins(name)[rows]
            self._measured[key] = measure(labels, margins, self.study.prevalence, self.seed)
        return self._measured[key]

    def cells(self, name: str, rows: Rows, *measures: str) -> dict[str, str]:
        """Measures as table cells, each with its interval if it has one."""
        found = self.measure(name, rows)
        return {_title(measure): show(found, measure) for measure in measures}

    def counts(self, rows: Rows) -> dict[str, int]:
        factors = int(self.study.labels[rows].sum())
        return {"factors": factors, "others": len(rows) - factors}

    def unrelated(self, role: str, sense: str = "homologue") -> Rows:
        """The proteins in a role that do not resemble a training protein."""
        return np.flatnonzero((self.study.roles == role) & ~self.homologues[sense])


def show(found: Mapping[str, float], measure: str) -> str:
    """A measure with its 95% interval.

    >>> show({"mcc": 0.2, "mcc_low": 0.1, "mcc_high": 0.25}, "mcc")
    '0.200 (0.100 to 0.250)'
    """
    if np.isnan(found.get(measure, np.nan)):
        return "NA"
    values = [found[key] for key in (measure, f"{measure}_low", f"{measure}_high") if key in found]
    value, *limits = (f"{100 * v:.1f}" if measure in PERCENTAGES else f"{v:.3f}" for v in values)
    return f"{value} ({limits[0]} to {limits[1]})" if limits else value


def _title(measure: str) -> str:
    return TITLES.get(measure, f"{measure} (%)")


def load_run(files: Any, settings: Mapping[str, Any], seed: int) -> Run:
    """Read the inputs of the report's rule."""
    proteins = read_table(files.proteins)
    study = split_study(proteins, settings["folds"], seed)
    species = [name for name, file in settings["other_species"]["tables"].items() if file]
    identity = settings["redundancy"]["identity"]
    svms = {name: model for path in files.svms for name, model in load_validated(path).items()}
    with np.load(files.pssm[0]) as first:
        example = int(first["rows"][0]), first["first_matrix"]
    return Run(
        settings=settings,
        seed=seed,
        study=study,
        redundancy=pd.read_csv(files.counts, sep="\t", dtype={"kept_by_rule": "Int64"}),
        pssm=load_chunks(files.pssm, len(proteins)),
        without_hits=np.flatnonzero(load_chunks(files.pssm, len(proteins), "has_hits") == 0),
        example_pssm=example,
        svms={name: svms[name] for name in (*BASIC, *HYBRID)},
        models=load_validated(files.models),
        homologues=find_homologues(Hits.load(files.hits), study, identity),
        domain_names=read_domain_names(files.domain_names) if files.domain_names else {},
        origin=describe_origins(dict(zip(["human", *species], files.tables, strict=True))),
    )
