"""What an edit does to splicing: sites lost and gained, and the change at the nearest exon."""

import numpy as np
from numpy.typing import NDArray

from splicewise.genome.motifs import SITES, Site
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import Edits
from splicewise.variants.exons import (
    AnnotatedSites,
    ExonSite,
    follow_exon_sites,
    locate_exon_sites,
)
from splicewise.variants.haplotypes import (
    Haplotypes,
    Sites,
    best_of_groups,
    build_haplotypes,
    compare_candidates,
    influence,
    pick,
)

Columns = dict[str, NDArray]

SMALLEST_CHANGE = 0.0005  # in probability; anything less prints as 0.000
CRYPTIC_DISTANCE = 100  # cryptic sites are sought this far around a weakened annotated one
CRYPTIC_MARGIN = 0.5  # the change in score that counts as weakening, or as gaining ground


def search_flank(model: SiteModel, distance: int) -> int:
    """The bases on each side of an edit that are needed to score the sites within `distance`."""
    return min(max(sum(influence(model, site)) + 1 for site in SITES), distance + model.reach)


def widest_flank(model: SiteModel) -> int:
    """The same, if cryptic sites are sought around an annotated site at the edge of the reach."""
    return 2 * model.reach + CRYPTIC_DISTANCE


def strands_to_score(strand: NDArray) -> tuple[NDArray, NDArray]:
    """The row and the strand of each pair of haplotypes. A row on strand 0 has a pair on each."""
    row = np.repeat(np.arange(len(strand)), 1 + (strand == 0))
    either = np.where(np.diff(row, prepend=-1) == 0, -1, 1)
    return row, np.where(strand[row] == 0, either, strand[row])


class Comparison:
    """Scores a batch of edits, each on the strand of one gene, or on both where `strand` is 0."""

    def __init__(
        self,
        model: SiteModel,
        edits: Edits,
        strand: NDArray,
        distance: int,
        annotated: AnnotatedSites | None = None,
        gene: NDArray | None = None,
    ) -> None:
        self.model, self.distance, self.annotated, self.rows = (
            model,
            distance,
            annotated,
            len(strand),
        )
        self.row, self.strand = strands_to_score(strand)
        self.edits, self.exon = edits[self.row], {}
        flank = np.full(len(self.row), search_flank(model, distance))
        if annotated and gene is not None:
            self.gene = gene[self.row]
            self.exon = locate_exon_sites(annotated, self.edits, self.gene, self.strand)
            flank[self.exon["donor"].near | self.exon["acceptor"].near] = widest_flank(model)
        self.haplotypes: Haplotypes = build_haplotypes(self.edits, self.strand, flank)

    def columns(self) -> Columns:
        """A value for each edit under the name of each output column; NaN is missing."""
        columns: Columns = {"unscored_sites": np.zeros(self.rows)}
        followed = follow_exon_sites(self.model, self.haplotypes, self.exon) if self.exon else {}
        log_odds = np.zeros(len(self.row))
        for site in SITES:
            known = followed.get(site)
            old, new = compare_candidates(
                self.model, site, self.haplotypes, *self._search_range(site, known)
            )
            unscored = old.pair[np.isnan(old.ref) | np.isnan(old.alt)], new.pair[np.isnan(new.alt)]
            counts = (np.bincount(self.row[pairs], minlength=self.rows) for pairs in unscored)
            columns["unscored_sites"] += np.maximum(*counts)
            if known:
                exon = self.exon[site]
                alt = exon.ref.copy()
                alt[known.pair] = known.alt
                slope = self.model.calibration[site].slope
                log_odds[known.pair] += slope * (known.alt - known.ref)
                columns |= self._annotated(site, exon, alt) | self._cryptic(site, exon, alt, new)
                # An annotated site counts whatever its motif and however far the model reaches.
                old, new = (Sites._make(map(np.append, known, sites)) for sites in (old, new))
            columns |= self._largest(site, "loss", old) | self._largest(site, "gain", new)
        if self.exon:
            spliced = np.isfinite(np.fmax(*(self.exon[site].junction for site in SITES)))
            # The mean change in log odds at the exon's two ends, as (odds - 1) / (odds + 1).
            columns["effect"] = self._by_row(np.where(spliced, np.tanh(log_odds / 4), np.nan))
        return columns

    def _by_row(self, values: NDArray) -> NDArray:
        """For values that exist only where a row has a single pair."""
        by_row = np.empty(self.rows)
        by_row[self.row] = values
        return by_row

    def _junction(self, sites: Sites) -> NDArray:
        edits, pair = self.edits, sites.pair
        backwards = edits.end[pair] + edits.slack[pair] - sites.ref_offset
        return np.where(self.strand[pair] > 0, edits.start[pair] + sites.ref_offset, backwards)

    def _search_range(self, site: Site, known: Sites | None) -> tuple[NDArray, NDArray]:
        before, after = (
            np.full(len(self.row), min(limit, self.distance))
            for limit in influence(self.model, site)
        )
        if known:
            weakened = known.take(known.alt <= known.ref - CRYPTIC_MARGIN)
            pair, offset = weakened.pair, weakened.ref_offset
            past_end = offset - self.haplotypes.length[0, pair]
            before[pair] = np.maximum(before[pair], CRYPTIC_DISTANCE - np.minimum(offset, 0))
            after[pair] = np.maximum(after[pair], CRYPTIC_DISTANCE + np.maximum(past_end, 0))
        return before, after

    def _largest(self, site: Site, event: str, sites: Sites) -> Columns:
        calibration = self.model.calibration[site]
        # Most candidates are too poor to change by enough, and need no probability worked out.
        floor = (np.log(SMALLEST_CHANGE) - calibration.intercept) / calibration.slope
        sites = sites.take(np.flatnonzero((sites.alt if event == "gain" else sites.ref) > floor))
        change = calibration.probability(sites.alt) - calibration.probability(sites.ref)
        change *= 1 if event == "gain" else -1
        notable = np.flatnonzero(change >= SMALLEST_CHANGE)
        sites, change = sites.take(notable), change[notable]
        best = best_of_groups(self.row[sites.pair], change, self.rows)
        name = f"{site}_{event}"
        return {
            name: np.fmax(pick(change, best), 0),
            f"{name}_junction": pick(self._junction(sites), best),
            f"{name}_strand": pick(self.strand[sites.pair], best),
            f"{name}_ref": pick(sites.ref, best),
            f"{name}_alt": pick(sites.alt, best),
        }

    def _annotated(self, site: Site, exon: ExonSite, alt: NDArray) -> Columns:
        quantiles = self.model.calibration[site].quantiles or (np.nan, np.nan)
        percentile = np.interp(alt, quantiles, np.linspace(0, 100, len(quantiles)))
        values = {"junction": exon.junction, "ref": exon.ref, "alt": alt}
        values |= {"change": alt - exon.ref, "percentile": percentile}
        return {f"{site}_{name}": self._by_row(value) for name, value in values.items()}

    def _cryptic(self, site: Site, exon: ExonSite, alt: NDArray, new: Sites) -> Columns:
        """The best unannotated site that outscores the annotated one, with the edit's help."""
        assert self.annotated
        calibration = self.model.calibration[site]
        new = new.take(new.alt > alt[new.pair])
        old_lead, lead = new.ref - exon.ref[new.pair], new.alt - alt[new.pair]
        helped = (old_lead <= 0) | (lead >= old_lead + CRYPTIC_MARGIN)
        new = new.take(helped & (calibration.probability(new.alt) > calibration.background))
        junction = self._junction(new)
        listed = self.annotated.genes.site_near(site, self.gene[new.pair], junction) == 0
        score = np.where(listed & np.isfinite(new.ref), np.nan, new.alt)
        best = best_of_groups(self.row[new.pair], score, self.rows)
        return {
            f"cryptic_{site}_junction": pick(junction, best),
            f"cryptic_{site}_score": pick(score, best),
        }
