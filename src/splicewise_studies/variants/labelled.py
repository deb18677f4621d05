"""Variants on GRCh38 whose effect on splicing was measured, and the product's answers for them."""

import numpy as np
import pandas as pd

from splicewise.formats.dna import N
from splicewise.formats.files import PathLike
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.sites.models.base import SiteModel
from splicewise.variants.evidence import Evidence
from splicewise.variants.inputs import open_variants
from splicewise.variants.scorer import VariantScorer
from splicewise.variants.table import tabulate

ALLELE = ["contig", "position", "ref", "alt"]
FLANK = 1000  # of real sequence on each side, or the variant is left out
DISRUPTIVE = -0.5  # MFASS's own cut-off for the change in inclusion
CLINICAL_PEERS = {
    "SpliceAI": "SpliceAI",
    "CI-SpliceAI": "CI-SpliceAI",
    "MMSplice (Pathogenicity)": "MMSplice",
}


def read_clinical(path: PathLike) -> pd.DataFrame:
    names = {"#CHROM": "contig", "POS": "position", "REF": "ref", "ALT": "alt", "ID": "name"}
    names |= {"SpliceAffecting": "positive", "effect_type": "observed", **CLINICAL_PEERS}
    table = pd.read_csv(path, usecols=list(names), dtype={"#CHROM": str}).rename(columns=names)
    return table.assign(set="clinical", contig="chr" + table["contig"])


def read_mfass(path: PathLike) -> pd.DataFrame:
    names = ["contig", "position", "id", "ref", "alt", "quality", "filter", "info"]
    table = pd.read_csv(path, sep="\t", comment="#", names=names)
    measured = pd.to_numeric(table["info"].str.extract("delta_index=([^;]*)")[0], errors="coerce")
    # A variant that lies beside two exons was assayed in both.
    table = (
        table.assign(measured=measured).groupby(ALLELE, as_index=False)["measured"].min().dropna()
    )
    return table.assign(set="mfass", positive=(table["measured"] <= DISRUPTIVE).astype(int))


def on_real_sequence(variants: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    real = [
        contig in genome.lengths and genome.fetch(contig, at - FLANK, at + FLANK).max() < N
        for contig, at in zip(variants["contig"], variants["position"], strict=True)
    ]
    return variants[real].reset_index(drop=True)


def answers(
    variants: pd.DataFrame, model: SiteModel, genome: Genome, transcripts: Transcripts
) -> pd.DataFrame:
    """For each variant, the default run's highest-scoring row, with the evidence behind it.

    A variant that gets no score, as outside every gene, has a score of 0 and no evidence.
    """
    scorer, parts = VariantScorer(model, genome, transcripts), []
    numbered = variants[ALLELE].assign(id=np.arange(len(variants)))
    with open_variants(numbered, genome, transcripts, scorer.flank) as source:
        for batch in source.batches:
            scored = scorer.score(batch.alleles)
            rows = tabulate(scorer, scored, False).drop_nulls("gene")
            kept = rows.select(
                "id", "gene", "score", "verdict", "consequence", "size_change", "effect"
            )
            evidence = scored.rows.evidence[:, scored.rows.shown]
            columns = kept.to_dict(as_series=False) | dict(
                zip(Evidence._fields, evidence, strict=True)
            )
            parts.append(pd.DataFrame(columns))
    table = (
        pd.concat(parts).dropna(subset="score").sort_values("score", ascending=False, kind="stable")
    )
    table = table.drop_duplicates("id").astype({"id": int}).set_index("id")
    nothing: dict[str, object] = dict(zip(Evidence._fields, Evidence.of_nothing(), strict=True))
    nothing |= {"gene": "none", "score": 0, "verdict": "unlikely", "effect": 0}
    return variants.reset_index(drop=True).join(table).fillna(nothing)
