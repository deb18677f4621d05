"""Scores the assays with each model, and measures how well scores and measurements agree."""

from collections.abc import Mapping
from io import StringIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise import score_variants
from splicewise.errors import DataError
from splicewise.evaluation.curves import auc_roc
from splicewise.formats.dna import encode
from splicewise.genome.motifs import CORE, SITES
from splicewise.sites.models.base import SiteModel
from splicewise_studies.common.uncertainty import bootstrap_interval

BASELINE = "MaxEntScan difference"
REGIONS = ("splice site", "exon", "intron")
WORKING_DONOR = 20  # per cent inclusion


def score_donors(assay: pd.DataFrame, models: Mapping[str, SiteModel]) -> pd.DataFrame:
    """The assay with a column for each model that reads nothing but the 9-mer."""
    core, bases = CORE["donor"], encode("".join(assay["sequence"]))
    junctions = np.arange(len(assay)) * core.length + core.before
    scores = {
        name: model.score_at("donor", bases, junctions)
        for name, model in models.items()
        if model.scorers["donor"].window == core and model.scorers["donor"].reach == max(core)
    }
    return assay.assign(motif=assay["sequence"].str[3:5].str.replace("T", "U"), **scores)


def donor_agreement(scored: pd.DataFrame) -> pd.DataFrame:
    """For each gene, motif and model: Spearman's correlation, and the AUC for working donors."""
    rows = []
    models = scored.columns.drop(["sequence", "gene", "inclusion", "motif"])
    for (gene, motif), group in scored.groupby(["gene", "motif"]):
        works = group["inclusion"] >= WORKING_DONOR
        for model in models:
            spearman = group[model].corr(group["inclusion"], method="spearman")
            auc = auc_roc(works, group[model]) if works.nunique() == 2 else np.nan
            rows.append((gene, motif, model, len(group), works.sum(), spearman, auc))
    names = ["gene", "motif", "model", "donors", "working", "spearman", "auc"]
    return pd.DataFrame(rows, columns=names)


def score_assay_variants(assay: pd.DataFrame, models: Mapping[str, SiteModel]) -> pd.DataFrame:
    """Each variant's region and measurement, the baseline, and each model's `effect`."""
    exons = assay.drop_duplicates("contig").assign(score=0)
    genome = dict(zip(exons["contig"], exons["sequence"], strict=True))
    bed = exons[["contig", "start", "end", "contig", "score", "strand"]]
    scored = assay[["contig", "position", "ref", "alt", "measured"]].assign(region=_region(assay))
    for name, model in models.items():
        genes = StringIO(bed.to_csv(sep="\t", header=False, index=False))
        table = score_variants(assay, genome, genes, model, details=name == "maxentscan")
        if len(failed := table[table["effect"].isna()]):
            raise DataError(
                f"variant {failed.index[0] + 1} of the assay has no effect score "
                f"(status {failed['status'].iloc[0]}); check its position, alleles and REF_SEQ"
            )
        scored[name] = table["effect"]
        if name == "maxentscan":
            scored[BASELINE] = table[[f"{site}_change" for site in SITES]].sum(axis=1)
    return scored


def _region(assay: pd.DataFrame) -> NDArray:
    """Where the first changed base lies; a splice site is MaxEntScan's window."""
    at = assay["position"] - (assay["ref"].str[0] != assay["alt"].str[0])
    inward = at - assay["start"], assay["end"] - 1 - at
    plus = assay["strand"] == "+"
    acceptor, donor = np.where(plus, *inward), np.where(plus, *inward[::-1])
    in_site = (-CORE["acceptor"].before <= acceptor) & (acceptor < CORE["acceptor"].after)
    in_site |= (-CORE["donor"].after <= donor) & (donor < CORE["donor"].before)
    return np.select([in_site, (acceptor >= 0) & (donor >= 0)], REGIONS[:2], REGIONS[2])


def _pearson(first: NDArray, second: NDArray) -> float:
    varied = len(first) > 2 and np.ptp(first) > 0 and np.ptp(second) > 0
    return float(np.corrcoef(first, second)[0, 1]) if varied else np.nan


def variant_agreement(scored: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """A row for each predictor. Intervals resample exons; a gain is over the baseline."""
    measured, exons = scored["measured"].to_numpy(), scored["contig"]
    baseline = scored[BASELINE].to_numpy()

    def agreement(name: str) -> dict[str, object]:
        values = scored[name].to_numpy()

        def pearson(rows: NDArray) -> float:
            return _pearson(values[rows], measured[rows])

        def gain(rows: NDArray) -> float:
            return pearson(rows) - _pearson(baseline[rows], measured[rows])

        row: dict[str, object] = {"predictor": name}
        for key, statistic in (("pearson", pearson), ("gain", gain)):
            low, high = bootstrap_interval(statistic, exons, seed, resamples)
            row |= {key: statistic(np.arange(len(values))), f"{key}_low": low, f"{key}_high": high}
        row["spearman"] = scored[name].corr(scored["measured"], method="spearman")
        return row | {region: pearson(scored["region"].to_numpy() == region) for region in REGIONS}

    return pd.DataFrame(map(agreement, scored.columns[scored.columns.get_loc("region") + 1 :]))
