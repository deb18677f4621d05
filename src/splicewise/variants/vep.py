"""The values of VEP's MaxEntScan plugin (Shamsani et al. 2019), as its source defines them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.genome.motifs import CORE, SITES, Site
from splicewise.variants.effects import Columns, Comparison
from splicewise.variants.haplotypes import (
    ALTERNATIVE,
    REFERENCE,
    Haplotypes,
    best_of_groups,
    build_haplotypes,
    pick,
)


def plugin_columns(comparison: Comparison) -> Columns:
    """The plugin's three default fields and its sliding-window set."""
    # The plugin takes an indel at one place only: the leftmost, for a normalised VCF.
    edits = replace(comparison.edits, slack=np.zeros_like(comparison.edits.slack))
    haplotypes = build_haplotypes(edits, comparison.strand, CORE["acceptor"].length - 1)
    columns = _at_annotated_site(comparison, haplotypes) if comparison.annotated else {}
    for site in SITES:
        columns |= _sliding_window(comparison, haplotypes, site)
    return columns


def _at_annotated_site(comparison: Comparison, haplotypes: Haplotypes) -> Columns:
    """For an SNV in the window of an annotated site; a donor's comes before an acceptor's."""
    assert comparison.annotated
    genes, edits, gene = comparison.annotated.genes, comparison.edits, comparison.gene
    start = np.where(comparison.strand > 0, edits.start, edits.end)
    ref, alt = scores = np.full((2, comparison.rows), np.nan)
    for site in reversed(SITES):
        offset = genes.site_near(site, gene, start, CORE[site].after - 1, CORE[site].before)
        pair = np.flatnonzero(edits.is_snv & np.isfinite(offset))
        junctions = haplotypes.at[:, pair] + offset[pair].astype(np.int64)
        found = comparison.model.score_at(site, haplotypes.bases, junctions.ravel())
        scores[:, comparison.row[pair]] = found.reshape(2, -1)
    return {"MaxEntScan_ref": ref, "MaxEntScan_alt": alt, "MaxEntScan_diff": ref - alt}


def _sliding_window(comparison: Comparison, haplotypes: Haplotypes, site: Site) -> Columns:
    """The best of all windows that overlap the allele, whatever their dinucleotide."""
    window = CORE[site]
    counts = haplotypes.length.ravel() + window.length - 1
    firsts = counts.cumsum() - counts
    origins = haplotypes.at.ravel() - (window.after - 1)
    junctions = np.repeat(origins - firsts, counts) + np.arange(counts.sum())
    scores = comparison.model.score_at(site, haplotypes.bases, junctions)
    best = _first_maximum(scores, firsts, counts).reshape(2, -1)
    ref, alt = scores[best]
    # An SNV is compared with the reference in the frame of its own best window.
    firsts = firsts.reshape(2, -1)
    in_frame = best[ALTERNATIVE] - firsts[ALTERNATIVE] + firsts[REFERENCE]
    compared = scores[np.where(comparison.edits.is_snv, in_frame, best[REFERENCE])]
    values = {"ref": ref, "alt": alt, "ref_comp": compared, "diff": compared - alt}
    values["strand"] = comparison.strand
    stronger = best_of_groups(comparison.row, alt, comparison.rows)
    return {f"MES-SWA_{site}_{name}": pick(value, stronger) for name, value in values.items()}


@kernel
def _first_maximum(scores: NDArray, firsts: NDArray, counts: NDArray) -> NDArray:
    """The index of each run's maximum, or of a NaN if it has one, as the plugin then gives up."""
    best = firsts.copy()
    for run in range(len(firsts)):
        best[run] += np.argmax(scores[firsts[run] : firsts[run] + counts[run]])
    return best
