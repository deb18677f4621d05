"""The values of VEP's MaxEntScan plugin (Shamsani et al. 2019), as its source defines them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.genome.motifs import CORE, SITES, Site
from splicewise.sites.models.base import SiteModel
from splicewise.variants.details import Columns, strand_signs
from splicewise.variants.edits import Edits
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE, Haplotypes, build_haplotypes
from splicewise.variants.layout import Layout, lay_out
from splicewise.variants.scorer import Scored, VariantScorer


def names(annotated: bool) -> list[str]:
    found = [f"MaxEntScan_{part}" for part in ("ref", "alt", "diff") if annotated]
    parts = "ref", "alt", "ref_comp", "diff", "strand"
    return found + [f"MES-SWA_{site}_{part}" for site in SITES for part in parts]


def columns(scorer: VariantScorer, scored: Scored, shown: NDArray) -> Columns:
    """The plugin's three default fields and its sliding-window set."""
    # The plugin takes an indel at one place only: the leftmost, for a normalised VCF.
    edits = replace(scored.pairs.edits, slack=np.zeros_like(scored.pairs.edits.slack))
    strand, model = scored.pairs.strand, scorer.model
    haplotypes = build_haplotypes(edits, strand, CORE["acceptor"].length - 1)
    own, other = scored.rows.pair[shown], scored.rows.other_pair[shown]
    found: Columns = {}
    if scorer.transcripts is not None:
        layout = lay_out(scorer.transcripts, scored.rows.transcript[shown], own, edits)
        found |= _at_annotated_site(model, haplotypes, layout, edits.is_snv[own] & (own == other))
    for site in SITES:
        values = _sliding_window(model, haplotypes, edits, site)
        pair = np.where(
            values["alt"][other] > np.nan_to_num(values["alt"][own], nan=-np.inf), other, own
        )
        found |= {f"MES-SWA_{site}_{name}": value[pair] for name, value in values.items()}
        found[f"MES-SWA_{site}_strand"] = strand_signs(
            strand[pair] * np.isfinite(values["alt"][pair])
        )
    return found


def _at_annotated_site(
    model: SiteModel, haplotypes: Haplotypes, layout: Layout, snv: NDArray
) -> Columns:
    """For an SNV in the window of an annotated site; a donor's comes before an acceptor's."""
    ref, alt = scores = np.full((2, len(snv)), np.nan)
    reach = np.full(len(snv), CORE["acceptor"].length)
    row, offset, kind = layout._replace(pair=np.arange(len(snv))).sites(-reach, reach)
    for site in reversed(SITES):
        near = snv[row] & (kind == SITES.index(site))
        near &= (offset > -CORE[site].after) & (offset <= CORE[site].before)
        junctions = haplotypes.at[:, layout.pair[row[near]]] + offset[near]
        scores[:, row[near]] = model.score_at(site, haplotypes.bases, junctions.ravel()).reshape(
            2, -1
        )
    return {"MaxEntScan_ref": ref, "MaxEntScan_alt": alt, "MaxEntScan_diff": ref - alt}


def _sliding_window(
    model: SiteModel, haplotypes: Haplotypes, edits: Edits, site: Site
) -> dict[str, NDArray]:
    """The best of all windows that overlap the allele, whatever their dinucleotide."""
    window = CORE[site]
    counts = haplotypes.length.ravel() + window.length - 1
    firsts = counts.cumsum() - counts
    origins = haplotypes.at.ravel() - (window.after - 1)
    junctions = np.repeat(origins - firsts, counts) + np.arange(counts.sum())
    scores = model.score_at(site, haplotypes.bases, junctions)
    best = _first_maximum(scores, firsts, counts).reshape(2, -1)
    ref, alt = scores[best]
    # An SNV is compared with the reference in the frame of its own best window.
    firsts = firsts.reshape(2, -1)
    in_frame = best[ALTERNATIVE] - firsts[ALTERNATIVE] + firsts[REFERENCE]
    compared = scores[np.where(edits.is_snv, in_frame, best[REFERENCE])]
    return {"ref": ref, "alt": alt, "ref_comp": compared, "diff": compared - alt}


@kernel
def _first_maximum(scores: NDArray, firsts: NDArray, counts: NDArray) -> NDArray:
    """The index of each run's maximum, or of a NaN if it has one, as the plugin then gives up."""
    best = firsts.copy()
    for run in range(len(firsts)):
        best[run] += np.argmax(scores[firsts[run] : firsts[run] + counts[run]])
    return best
