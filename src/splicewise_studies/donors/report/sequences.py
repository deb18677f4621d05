"""What the sites look like: counts, logos, Figure 1 and Figure 2."""

import logomaker
import numpy as np
import pandas as pd
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from splicewise_studies.common.results import means
from splicewise_studies.donors.comparison import SIMILARITY_PANELS
from splicewise_studies.donors.report.run import Run
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import BASE_COLOURS, BLUE, new_figure

LOGO_SPANS = {"donor": (-5, 10), "acceptor": (-20, 3)}


def add_sites(section: Section, run: Run) -> None:
    section.heading("The sites")
    section.text(
        "A donor is the 5' end of an intron, and an acceptor its 3' end. Nearly every intron runs "
        "from GT to AG, but nearly every GT or AG in a gene is *false*: it is never spliced. Each "
        "method below tells true from false by the few bases around that pair."
    )
    counts = run.tables["counts"].replace(
        {"set": {"donor": "Donors", "acceptor": "Acceptors", "test": "Test donors"}}
    )
    counts.columns = pd.Index(["Set", "Class", "Sites", "Genes", "Most in one gene"])
    section.table(
        "sites", counts, "The GT donors and AG acceptors of this run, duplicates included."
    )
    section.figure(
        "logos",
        _logos(run.tables["base_shares"]),
        "Sequence logos. The taller a stack, the more conserved the position; the dashed line is "
        "the cut. True donors pair with U1 snRNA, whose best match is CAG|GTAAGT, and true "
        "acceptors follow a tract of pyrimidines. Here the GT is +1, +2.",
    )


def _logos(shares: pd.DataFrame) -> Figure:
    sites = [site for site in LOGO_SPANS if (shares["set"] == site).any()]
    widths = [LOGO_SPANS[site][1] - LOGO_SPANS[site][0] for site in sites]
    figure, axes = new_figure(
        2, len(sites), height=3.6, squeeze=False, sharey=True, width_ratios=widths
    )
    for column, site in zip(axes.T, sites, strict=True):
        rows = shares[(shares["set"] == site) & shares["position"].between(*LOGO_SPANS[site])]
        for panel, (kind, part) in zip(column, rows.groupby("kind", sort=False), strict=True):
            heights = part[list("ACGT")].reset_index(drop=True)
            bits = 2 + (heights * np.log2(heights.clip(lower=1e-9))).sum(axis=1)
            heights = heights.mul(bits, axis=0)
            # Letters too flat to see cost as much to draw as the others.
            logomaker.Logo(heights.where(heights > 0.005, 0), ax=panel, color_scheme=BASE_COLOURS)
            panel.axvline((part["position"] < 0).sum() - 0.5, color="black", lw=0.7, ls="--")
            panel.set_xticks(heights.index, [f"{p:+d}" for p in part["position"]], fontsize=6)
            panel.set(title=f"{str(kind).capitalize()} {site}s", ylim=(0, 2))
    for panel in axes[:, 0]:
        panel.set_ylabel("Bits")
    return figure


def add_associations(section: Section, run: Run) -> None:
    table = run.tables["associations"]
    section.heading("Which positions matter")
    section.text(
        "The paper chooses its window from how often two bases occur together. From here on, "
        f"positions are counted as it counts them, **without the GT**: the window {run.window} has "
        f"{sum(run.settings['window'])} bases and spans {sum(run.settings['window']) + 2}."
    )
    section.figure(
        "figure1",
        _heat_maps(table, "association", Normalize(0, 0.8), "viridis", run.settings["window"]),
        "Association between bases in (a) true and (b) false donors. Each position has four rows "
        "and columns, for A, C, G and T. Unrelated bases of equal frequency give 0.25; pairs "
        "within one position, which exclude each other, are left white. The box is the window "
        f"{run.window}.",
        "Figure 1",
    )
    across = table.query("kind == 'true' and position < 0 < other_position")
    top = across.loc[across["correlation"].abs().nlargest(2).index]
    pairs = " and ".join(
        f"{row.base} at {row.position:+d} with {row.other_base} at {row.other_position:+d} "
        f"(r = {row.correlation:.2f})"
        for row in top.itertuples()
    )
    section.text(
        "This measure is high for any two conserved bases, even if they vary independently, so "
        "the figure also shows conservation. Correlation takes that out and leaves the dependence "
        "that models of pairs can use. Between neighbours, much of it is not about splicing, such "
        "as the rarity of CG in vertebrates. Between the exon and the intron of true donors it is "
        f"strongest for {pairs}. A negative value for two consensus bases means that a good match "
        "to U1 snRNA on one side makes up for a poor one on the other."
    )
    section.figure(
        "correlation",
        _heat_maps(table, "correlation", Normalize(-0.3, 0.3), "RdBu_r", run.settings["window"]),
        "The same pairs as correlations. Red pairs of bases occur together more often than their "
        "frequencies predict, and blue pairs less often.",
    )


def _heat_maps(
    table: pd.DataFrame, measure: str, scale: Normalize, colours: str, window: list[int]
) -> Figure:
    figure, axes = new_figure(1, 2, height=4.1)
    positions = table["position"].unique()
    size, junction = 4 * len(positions), 4 * (positions < 0).sum() - 0.5
    ticks = np.arange(len(positions)) * 4 + 1.5, [f"{position:+d}" for position in positions]
    for letter, panel, (kind, cells) in zip(
        "ab", axes, table.groupby("kind", sort=False), strict=True
    ):
        values = cells[measure].where(cells["position"] != cells["other_position"])
        matrix = values.to_numpy().reshape(size, size)
        image = panel.imshow(matrix, norm=scale, cmap=colours, origin="lower", interpolation="none")
        corner, side = junction - 4 * window[0], 4 * sum(window)
        panel.add_patch(Rectangle((corner, corner), side, side, fill=False, edgecolor="black"))
        panel.set_xticks(*ticks, fontsize=6, rotation=90)
        panel.set_yticks(*ticks, fontsize=6)
        panel.set(
            title=f"({letter}) {str(kind).capitalize()} donors", xlabel="Exon | intron, without GT"
        )
    figure.colorbar(image, ax=axes, shrink=0.7, label=measure.capitalize())
    return figure


def add_similarity(section: Section, run: Run) -> None:
    table = run.tables["similarity"]
    partners, length = means(table, "kind", "other", "matches")["partners"], table["matches"].max()
    figure, axes = new_figure(2, 2, height=4.6, sharex=True, sharey=True)
    for letter, panel, (kind, other) in zip("abcd", axes.flat, SIMILARITY_PANELS, strict=True):
        counts = partners.sort_index().loc[kind, other]
        bars = panel.bar([f"{100 * n // length}" for n in counts.index], counts, color=BLUE)
        labels = [
            f"{count:.0f}" if count >= 10 or not count else f"{count:.2g}" for count in counts
        ]
        panel.bar_label(bars, labels, fontsize=7)
        panel.margins(y=0.12)
        panel.set_title(f"({letter}) A {kind} site against the {other} sites")
    figure.supxlabel("Identical positions (%)", fontsize=9)
    figure.supylabel("Sites that similar, on average", fontsize=9)
    section.heading("Duplicates and similarity")
    section.text(
        "Many sites share a window. As in the paper, each window is kept once, and a window that "
        "is true anywhere is removed from the false ones. After that, a "
        f"true window has on average {partners['true', 'false', length - 1]:.2g} false ones that "
        "differ from it in a single base."
        + run.as_published
        * (
            " The paper reports no pair above 77%, and different means for panels c and d. Neither "
            "can hold: distinct 9-mers can be 8/9 alike, and c and d count the same pairs."
        )
    )
    section.figure(
        "figure2",
        figure,
        f"Similarity within and between {table['sites'].iloc[0]:,} unique true donors and as many "
        f"false ones, in the window {run.window}. {run.averaged}",
        "Figure 2",
    )
