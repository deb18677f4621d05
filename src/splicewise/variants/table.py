"""A scored batch as a table: the answer, and on request the details behind it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.genome.transcripts import Transcripts
from splicewise.variants import details, notation, score, vep, wording
from splicewise.variants.changes import EVENTS
from splicewise.variants.edits import STATUS_NAMES, Status
from splicewise.variants.evidence import Evidence
from splicewise.variants.scorer import Scored, VariantScorer

GIVEN = ["contig", "position", "id", "ref", "alt"]
_TEXT = pl.String()
_OUTCOME = {
    **{"consequence": _TEXT, "size_change": pl.Int64(), "frame": _TEXT, "nmd": _TEXT},
    **{"rna": _TEXT, "summary": _TEXT, "runner_up": _TEXT, "runner_up_size_change": pl.Int64()},
}
ANSWER = [
    *("gene", "transcript", "hgvs", "location", "score", "verdict"),
    *("consequence", "size_change", "frame", "nmd", "rna", *EVENTS, "effect", "status", "summary"),
]
_PLACE = ("gene", "gene_id", "transcript", "hgvs", "location", "strand")


def column_names(scorer: VariantScorer, detailed: bool) -> list[str]:
    annotated = scorer.transcripts is not None
    names = GIVEN + ANSWER + (details.names(annotated) if detailed else [])
    return names + (vep.names(annotated) if scorer.model.name == "maxentscan" else [])


def tabulate(scorer: VariantScorer, scored: Scored, detailed: bool) -> pl.DataFrame:
    """The shown rows, and a row for each allele without any, in the order of the alleles.

    `allele` is the row of `scored.alleles`, whose `record` comes along too. `transcript_index` is
    the transcript's place in the annotation.
    """
    shown = np.flatnonzero(scored.rows.shown)
    answers = _answers(scorer, scored, shown)
    if detailed:
        answers = answers.with_columns(**details.columns(scorer, scored, shown))
    if scorer.model.name == "maxentscan":
        answers = answers.with_columns(**vep.columns(scorer, scored, shown))
    alleles = scored.alleles.with_row_index("allele").with_columns(code=scored.status)
    table = alleles.join(answers.fill_nan(None), "allele", how="left", maintain_order="left_right")
    hidden = (pl.col("code") == Status.SCORED) & pl.col("score").is_null()
    code = pl.when(hidden).then(Status.NEAR_GAP.value).otherwise("code")
    status = pl.lit(pl.Series(STATUS_NAMES)).gather(code)
    reason = pl.lit(pl.Series([wording.REASONS.get(each) for each in Status])).gather(code)
    # What was wrong with a name comes first: it may cast doubt on an answer, or stand for one.
    noted = pl.col("noted").is_not_null() & (pl.col("position").is_null() | (code == Status.SCORED))
    table = table.with_columns(
        status=pl.when(noted).then("noted").otherwise(status),
        summary=pl.when(noted)
        .then(pl.concat_str("summary", "reason", separator=" ", ignore_nulls=True))
        .otherwise(pl.coalesce(reason, "summary")),
    )
    return table.select("allele", "record", "transcript_index", *column_names(scorer, detailed))


def _answers(scorer: VariantScorer, scored: Scored, shown: NDArray) -> pl.DataFrame:
    rows, change = scored.rows, scored.largest.change
    pair, other = rows.pair[shown], rows.other_pair[shown]
    scores, transcript = rows.score[shown], rows.transcript[shown]
    verdict, evidence = score.verdicts(scores), Evidence(*rows.evidence[:, shown])
    events = np.maximum(change[:, pair], change[:, other])
    spliced = np.zeros(len(shown), bool)
    if (genes := scorer.transcripts) is not None:
        spliced = (pair == other) & ((np.diff(genes.first_exon) > 1) | genes.lone)[transcript]
        place = _place(genes, transcript).hstack(
            notation.describe(genes, transcript, scored.pairs.edits[pair])
        )
    else:
        place = pl.DataFrame(schema=dict.fromkeys(_PLACE, _TEXT)).clear(len(shown))
    table = place.with_columns(
        allele=pl.Series(scored.pairs.allele[pair], dtype=pl.UInt32),
        score=scores,
        verdict=pl.Series([None, *score.VERDICTS]).gather(verdict + 1),
        effect=np.where(spliced, score.effect(evidence), np.nan),
        stock=_stock_sentences(verdict, events, pair != other),
        row=shown,
        transcript_index=transcript,
        **dict(zip(EVENTS, events, strict=True)),
    )
    likely = score.verdicts(rows.score) == score.VERDICTS.index("likely")
    outcomes = pl.DataFrame(
        [{"row": row, **outcome.columns(likely[row])} for row, outcome in scored.outcomes.items()],
        {"row": pl.Int64(), **_OUTCOME},
    )
    table = table.join(outcomes, "row", how="left", maintain_order="left")
    quiet = pl.col("verdict") == "unlikely"
    return table.with_columns(
        consequence=pl.when(quiet).then(pl.lit("none")).otherwise("consequence"),
        size_change=pl.when(quiet).then(0).otherwise("size_change"),
        summary=pl.coalesce("summary", "stock"),
    )


def _stock_sentences(verdict: NDArray, events: NDArray, bare: NDArray) -> pl.Series:
    """For the rows that have no predicted transcript."""
    texts = [None, wording.NO_CHANGE]
    for text in (wording.NO_CHAIN, wording.NO_TRANSCRIPT):
        texts += [text.format("lost"), text.format("gained")]
    gained = events[1::2].max(axis=0) > events[::2].max(axis=0)
    return pl.Series(texts).gather(np.where(verdict > 0, 2 + 2 * bare + gained, verdict + 1))


def _place(transcripts: Transcripts, chosen: NDArray) -> pl.DataFrame:
    distinct, rows = np.unique(chosen, return_inverse=True)
    gene, version = transcripts.gene[distinct].tolist(), transcripts.version[distinct]
    columns = {
        "gene": [transcripts.genes[at] for at in gene],
        "gene_id": [transcripts.gene_ids[at] for at in gene],
        "transcript": [
            transcripts.ids[at] + (f".{number}" if number >= 0 else "")
            for at, number in zip(distinct.tolist(), version.tolist(), strict=True)
        ],
        "strand": details.strand_signs(transcripts.strand[distinct]),
    }
    return pl.DataFrame(columns, dict.fromkeys(columns, _TEXT))[rows]
