"""The variants study's part of the report."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from splicewise_studies.report.section import Measure, Section
from splicewise_studies.report.style import BLUE, GREEN, GREY, ORANGE, new_figure
from splicewise_studies.variants.compare import BASELINE, REGIONS, WORKING_DONOR
from splicewise_studies.variants.report_labelled import add_labelled

_REGION_COLOURS = dict(zip(REGIONS, (ORANGE, BLUE, GREEN), strict=True))
_SOURCES = {
    "vexseq": "Vex-seq, as released for the CAGI challenge (its training set, in HepG2 cells)",
    "wong": "Wong, Kinney and Krainer (2018)",
}


def write_section(
    path: str, tables: Mapping[str, pd.DataFrame], settings: Mapping[str, Any]
) -> None:
    variants, donors = tables["variants"], tables["donors"]
    sources = [_SOURCES.get(s, f"`{s}`") for s in (settings["variants"], settings["donors"])]
    section = Section(
        path,
        title="Variants, against laboratory measurements",
        about="Does a change in score foretell a change in splicing? The models learned only where "
        "sites are in the reference genome. Here they meet variants that were tested on RNA, and "
        "minigene assays, which measure how often an exon is included once it is changed.",
        data=f"{len(variants):,} variants in and beside {variants['contig'].nunique()} exons, from "
        f"{sources[0]}; {donors['sequence'].nunique():,} donor 9-mers from {sources[1]}. "
        "Nothing was fitted to either of these two.",
    )
    if "precision" in tables:
        add_labelled(section, tables)
    _variants(section, variants, tables["variant_agreement"])
    _donors(section, donors, tables["donor_agreement"])
    section.save()


def _variants(section: Section, variants: pd.DataFrame, agreement: pd.DataFrame) -> None:
    rows = agreement.set_index("predictor")
    name, first = rows.index[0], rows.iloc[0]
    clear = first["gain_low"] > 0 or first["gain_high"] < 0
    section.claim(
        f"The effect of {name} follows inclusion in minigenes better than MaxEntScan does.",
        [
            Measure("Pearson's r, effect", first["pearson"], style=".2f"),
            Measure("Pearson's r, MaxEntScan", rows["pearson"][BASELINE], style=".2f"),
        ],
        held=bool(first["gain_low"] > 0) if clear else None,
        test=f"The gap's 95% interval is {first['gain_low']:+.2f} to {first['gain_high']:+.2f}.",
    )
    section.finding(
        f"**The `effect` of `{name}` follows the measured change in exon inclusion with Pearson's "
        f"r = {first['pearson']:.2f}**, against {rows['pearson'][BASELINE]:.2f} for MaxEntScan's "
        f"difference at the exon's two sites. The gap is {first['gain']:+.2f} (95% interval "
        f"{first['gain_low']:+.2f} to {first['gain_high']:+.2f})"
        + ("." if clear else ", so this many exons cannot tell the two apart.")
        + f" MaxEntScan on the scale of `effect` reaches {rows['pearson']['maxentscan']:.2f}."
    )
    outside = (variants["region"] != REGIONS[0]).mean()
    if np.isfinite(first["exon"]):
        section.finding(
            f"{outside:.0%} of these variants lie outside MaxEntScan's two windows, where it sees "
            f"no change. `{name}` reaches r = {first['exon']:.2f} for those inside the exon and "
            f"{first['intron']:.2f} for those in the introns. Over all variants, Spearman's rho is "
            f"{first['spearman']:.2f}, against {rows['spearman'][BASELINE]:.2f}."
        )
    section.heading("Variants in and beside exons")
    section.text(
        "Each exon with its flanks is scored as a contig of its own, as `splicewise variants` "
        "would score it. `effect` runs from -1 (the exon is weakened) to 1. The baseline adds "
        "MaxEntScan's alternative minus reference score at the acceptor and at the donor. "
        "`maxentscan` is that same change put on the scale of `effect`, so the step from the "
        "baseline to it is owed to the scale alone."
    )
    section.figure(
        "variants",
        _scatter(variants, [name, BASELINE], rows["pearson"]),
        "Each point is a variant. *Splice site* is the last 20 intron and first 3 exon bases, or "
        "the last 3 exon and first 6 intron bases.",
    )
    shown = {
        "predictor": agreement["predictor"],
        "Pearson's r": agreement["pearson"],
        "95% interval": _intervals(agreement, "pearson"),
        "gain over baseline": agreement["gain"],
        "95% interval of gain": _intervals(agreement, "gain"),
        "Spearman's rho": agreement["spearman"],
    }
    section.table(
        "variant_agreement",
        pd.DataFrame(shown),
        "Agreement with the measured change. Intervals resample whole exons.",
    )
    counts = variants["region"].value_counts()
    headings = {region: f"{region} ({counts.get(region, 0)} variants)" for region in REGIONS}
    section.table(
        "variant_regions",
        agreement[["predictor", *REGIONS]].rename(columns=headings),
        "Pearson's r within each region. NA means that the score never changed there.",
    )
    section.text(
        "An exon that is nearly always, or nearly never, included can hardly move one way, and "
        "`effect` only guesses where an exon starts from. A minigene also lacks most of the gene, "
        "and runs in one cell line. Read `effect` as a ranking, not as a change in per cent."
    )


def _intervals(table: pd.DataFrame, key: str) -> pd.Series:
    return table[f"{key}_low"].map("{:.2f} to ".format) + table[f"{key}_high"].map("{:.2f}".format)


def _scatter(variants: pd.DataFrame, names: list[str], pearson: pd.Series) -> Figure:
    figure, axes = new_figure(1, 2, sharey=True)
    for axis, name in zip(axes, names, strict=True):
        axis.axhline(0, color=GREY, linewidth=0.5)
        for region, colour in reversed(_REGION_COLOURS.items()):
            group = variants[variants["region"] == region]
            axis.scatter(group[name], group["measured"], 10, colour, alpha=0.6, lw=0, label=region)
        label = "Alternative - reference score (bits)" if name == BASELINE else "effect"
        axis.set(title=f"{name}: r = {pearson[name]:.2f}", xlabel=label)
    axes[0].set_ylabel("Measured change in inclusion (percentage points)")
    axes[1].legend(loc="upper left", markerscale=2, reverse=True, frameon=True)
    return figure


def _donors(section: Section, donors: pd.DataFrame, agreement: pd.DataFrame) -> None:
    section.heading("Every donor 9-mer")
    section.text(
        "The donor of one exon in each gene was replaced by every 9-mer with GU or GC. Only models "
        "that read just those nine bases take part. Most 9-mers do not work at all, and their "
        "measurements are noise, which holds Spearman's rho down. The AUC asks instead whether the "
        f"donors that give {WORKING_DONOR}% inclusion or more outscore the rest."
    )
    names = list(agreement["model"].unique())
    for motif, group in list(agreement.groupby("motif"))[::-1]:
        means = group.groupby("model")[["spearman", "auc"]].mean()
        best, peer = means.loc[names[0]], means.loc["maxentscan"]
        if means["auc"].max() < 0.6:
            section.finding(
                f"**No 9-mer model sorts {motif} donors as a whole**: the best AUC for working "
                f"against failing ones is {means['auc'].max():.2f} (MaxEntScan {peer['auc']:.2f}), "
                "where chance is 0.5."
            )
            continue
        section.finding(
            f"On {motif} donors, `{names[0]}` tells working from failing 9-mers with an AUC of "
            f"{best['auc']:.3f} (MaxEntScan {peer['auc']:.3f}), and ranks all of them with "
            f"Spearman's rho {best['spearman']:.2f} ({peer['spearman']:.2f}); means over the genes."
        )
    section.figure(
        "donors",
        _dose_response(donors, names[0]),
        f"Inclusion by the score of `{names[0]}`: the median and the middle half of the donors in "
        "each 1-bit bin that holds five or more. Inclusion is scaled so that CAG|GUAAGU is "
        "100.",
    )
    for measure, title in (("spearman", "Spearman's rho"), ("auc", "AUC for working donors")):
        table = agreement.pivot(index=["motif", "gene", "donors", "working"], columns="model")
        table = table[measure][names].sort_index(ascending=[False, True, True, True])
        section.table(f"donor_{measure}", table.reset_index(), f"{title}, for each model.")


def _dose_response(donors: pd.DataFrame, model: str) -> Figure:
    genes = donors.groupby("gene")
    figure, axes = new_figure(1, len(genes), height=3, sharey=True, squeeze=False)
    for axis, (gene, group) in zip(axes[0], genes, strict=True):
        for motif, colour in (("GU", BLUE), ("GC", ORANGE)):
            own = group[group["motif"] == motif]
            bins = own["inclusion"].groupby(own[model].round())
            low, middle, high = (bins.quantile(q)[bins.size() >= 5] for q in (0.25, 0.5, 0.75))
            axis.fill_between(middle.index, low, high, color=colour, alpha=0.25, lw=0)
            axis.plot(middle, color=colour, label=motif)
        axis.set(xlabel="Donor score (bits)", xlim=(-10, None))
        axis.set_title(str(gene), style="italic")
    axes[0, 0].set_ylabel("Measured inclusion (%)")
    axes[0, 0].legend(loc="upper left")
    return figure
