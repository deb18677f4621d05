"""The columns of `--details`: where each change lies, and the scores on both haplotypes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.genome.motifs import SITES, Site
from splicewise.variants.changes import EVENTS
from splicewise.variants.edits import Edits
from splicewise.variants.evidence import Evidence
from splicewise.variants.excerpts import fetch_excerpts
from splicewise.variants.haplotypes import REFERENCE, build_haplotypes, junctions_of
from splicewise.variants.layout import FAR, Layout, lay_out
from splicewise.variants.scorer import Scored, VariantScorer

Columns = dict[str, NDArray | pl.Series]
_OF_EXON = ("junction", "ref", "alt", "change", "percentile")


def names(annotated: bool) -> list[str]:
    found = ["gene_id", "strand", "runner_up", "runner_up_size_change"] if annotated else []
    for event in EVENTS:
        parts = ["junction", *["offset"] * event.endswith("gain"), "strand", "ref", "alt"]
        found += [f"{event}_{part}" for part in parts]
    for site in SITES if annotated else ():
        found += [f"{site}_{part}" for part in _OF_EXON]
        found += [f"cryptic_{site}_{part}" for part in ("junction", "offset", "score")]
    return [*found, *["enhancer_change"] * annotated, "unscored_sites"]


def strand_signs(strand: NDArray) -> pl.Series:
    return pl.Series(["-", None, "+"]).gather(np.nan_to_num(strand).astype(np.int64) + 1)


def _whole(numbers: NDArray) -> pl.Series:
    return pl.Series(numbers, nan_to_null=True).cast(pl.Int64)


def _as_scores(scorer: VariantScorer, site: Site, odds: NDArray) -> NDArray:
    fit = scorer.model.calibration[site]
    return np.where(np.isfinite(odds), (odds - fit.intercept) / fit.slope, np.nan)


def columns(scorer: VariantScorer, scored: Scored, shown: NDArray) -> Columns:
    largest, pairs = scored.largest, scored.pairs
    own, other = scored.rows.pair[shown], scored.rows.other_pair[shown]
    unscored = largest.unscored[own] + largest.unscored[other] * (own != other)
    found: Columns = {"unscored_sites": _whole(unscored)}
    for index, event in enumerate(EVENTS):
        pair = np.where(largest.change[index, other] > largest.change[index, own], other, own)
        offset, strand = largest.offset[index, pair], pairs.strand[pair]
        found[f"{event}_junction"] = _whole(junctions_of(pairs.edits[pair], strand, offset))
        found[f"{event}_offset"] = _whole(largest.inside[index, pair])
        found[f"{event}_strand"] = strand_signs(np.where(np.isnan(offset), 0, strand))
        for side, odds in (("ref", largest.ref), ("alt", largest.alt)):
            found[f"{event}_{side}"] = _as_scores(scorer, SITES[index // 2], odds[index, pair])
    if scorer.transcripts is not None:
        found |= _of_exon(scorer, scored, shown) | _cryptic(scorer, scored, shown)
    return found


def _nearest_exons(layout: Layout, edits: Edits) -> NDArray:
    counts = np.diff(layout.first) // 2
    row = np.repeat(np.arange(len(counts)), counts)
    length = (edits.end - edits.start + edits.slack)[row]
    gap = np.maximum(layout.cuts[::2] - length, -layout.cuts[1::2])
    firsts = layout.first[:-1] // 2
    return np.lexsort((gap, row))[firsts] - firsts


def _of_exon(scorer: VariantScorer, scored: Scored, shown: NDArray) -> Columns:
    """The two sites of the exon that the edit bears on most, or else of the nearest."""
    assert scorer.transcripts is not None
    rows = scored.rows
    pair, transcript = rows.pair[shown], rows.transcript[shown]
    edits, strand = scored.pairs.edits[pair], scorer.transcripts.strand[transcript]
    evidence = Evidence(*rows.evidence[:, shown])
    layout = lay_out(scorer.transcripts, transcript, np.arange(len(shown)), edits)
    exon = np.where(evidence.exon >= 0, evidence.exon, _nearest_exons(layout, edits)).astype(int)
    found: Columns = {"enhancer_change": evidence.enhancers}
    for site in SITES:
        cut = layout.first[:-1] + 2 * exon + (site == "donor")
        real = (cut > layout.first[:-1]) & (cut < layout.first[1:] - 1) & (strand != 0)
        real &= np.abs(layout.cuts[cut]) < FAR
        junction = junctions_of(edits, strand, layout.cuts[cut])
        ref, alt = (getattr(evidence, f"{site}_{side}") for side in ("ref", "alt"))
        far = np.flatnonzero(real & (ref == np.inf) & (junction <= edits.contig_length))
        ref, alt = _as_scores(scorer, site, ref), _as_scores(scorer, site, alt)
        ref[far] = alt[far] = _score_alone(scorer, site, transcript[far], junction[far])
        quantiles = scorer.model.calibration[site].quantiles or (np.nan, np.nan)
        percentile = np.interp(alt, quantiles, np.linspace(0, 100, len(quantiles)))
        values = _whole(np.where(real, junction, np.nan)), ref, alt, alt - ref, percentile
        found |= {f"{site}_{name}": value for name, value in zip(_OF_EXON, values, strict=True)}
    return found


def _score_alone(
    scorer: VariantScorer, site: Site, transcript: NDArray, junction: NDArray
) -> NDArray:
    """Of annotated sites that lie beyond an edit's reach, each of which is scored only once."""
    genes, reach = scorer.transcripts, scorer.model.reach
    assert genes is not None
    places = np.column_stack([genes.contig[transcript], genes.strand[transcript], junction])
    distinct, rows = np.unique(places, axis=0, return_inverse=True)
    contig, strand, at = np.ascontiguousarray(distinct.T)
    lengths = np.array([scorer.genome.lengths[name] for name in genes.contigs])[contig]
    bases, shift = fetch_excerpts(scorer.genome, genes.contigs, contig, at - reach, at + reach)
    zero = np.zeros_like(at)
    same = build_haplotypes(
        Edits(bases, bases, at, at, zero, zero, zero, shift, lengths), strand, reach
    )
    return scorer.model.score_at(site, same.bases, same.at[REFERENCE])[rows]


def _cryptic(scorer: VariantScorer, scored: Scored, shown: NDArray) -> Columns:
    """The first donor and acceptor of the predicted transcript that the annotated one lacks."""
    found = np.full((len(SITES), 3, len(scored.rows.pair)), np.nan)
    for row, outcome in scored.outcomes.items():
        for new in reversed(outcome.new_sites):
            found[new.kind, :, row] = new[1:]
    pair = scored.rows.pair[shown]
    edits, strand = scored.pairs.edits[pair], scored.pairs.strand[pair]
    named: Columns = {}
    for site, (offset, inside, odds) in zip(SITES, found[:, :, shown], strict=True):
        named[f"cryptic_{site}_junction"] = _whole(junctions_of(edits, strand, offset))
        named[f"cryptic_{site}_offset"] = _whole(inside)
        named[f"cryptic_{site}_score"] = _as_scores(scorer, site, odds)
    return named
