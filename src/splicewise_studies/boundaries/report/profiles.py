"""The data, the numbering of positions, base frequencies and contrast."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splicewise.exons.candidates import CONTRAST_REACH, offset, paper_candidates
from splicewise.genome.motifs import SITES, Site
from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import BASE_COLOURS, BLUE, GREY, ORANGE, SKY, new_figure

MOTIF = {"donor": "GT", "acceptor": "AG"}
TICKS = (-20, -15, -10, -5, -1, 5, 10, 15, 20)


def place(position: int) -> float:
    """Where a position is drawn: the junction is at 0."""
    return offset(position) + 0.5


def draw_junction(axes: Axes, site: Site, reach: int, y: float = 0.0) -> None:
    """An exon as a box and an intron as a line, one unit high, with its GT or AG."""
    side = -1 if site == "donor" else 1
    axes.fill_between([0, side * reach], y - 0.5, y + 0.5, color=SKY, alpha=0.45, lw=0)
    axes.plot([-side * 2, -side * reach], [y, y], color=GREY, lw=1.5)
    for x, letter in zip((0.5, 1.5) if site == "donor" else (-1.5, -0.5), MOTIF[site], strict=True):
        axes.text(x, y, letter, ha="center", va="center", weight="bold")
    axes.text(side * reach / 2, y, "exon", ha="center", va="center")
    axes.text(-side * (reach / 2 + 1), y, "intron", ha="center", va="center", backgroundcolor="w")
    axes.set_xlim(-reach - 0.2, reach + 0.2)
    axes.axis("off")


def _positions_figure() -> Figure:
    figure, panels = new_figure(2, 1, height=2.9)
    for axes, site, end in zip(panels, SITES, ("5'", "3'"), strict=True):
        draw_junction(axes, site, 20)
        singles = {candidate[0] for candidate in paper_candidates(site) if len(candidate) == 1}
        for position in (*range(-20, 0), *range(1, 21)):
            style = {"color": BLUE, "weight": "bold"} if position in singles else {"color": GREY}
            axes.text(place(position), -1.0, f"{position:+d}", size=5.5, ha="center", **style)
        axes.plot([0, 0], [-1.2, 0.9], color="black", lw=0.8, ls=":")
        axes.set_title(f"{site.capitalize()} ({end} splice site)", loc="left")
        axes.set_ylim(-2.1, 1)
    for span, name in (((-CONTRAST_REACH, -2), "numerator"), ((0, 18), "denominator")):
        panels[1].plot(span, [-1.35, -1.35], color=ORANGE, lw=2)
        panels[1].text(np.mean(span), -1.95, f"contrast, {name}", ha="center", size=8)
    return figure


def _frequency_figure(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(3, 2, height=5.2, sharex=True, sharey="row")
    edges = np.arange(-20, 21)
    for column, site in zip(panels.T, SITES, strict=True):
        column[0].set_title(f"{site.capitalize()}s")
        for axes, kind, colour in zip(column, ("real", "false"), (BLUE, GREY), strict=False):
            own, below = table[(table["site"] == site) & (table["kind"] == kind)], np.zeros(40)
            for base in "TCGA":  # pyrimidines together, so that their tract shows
                top = below + own[base].to_numpy()
                axes.stairs(
                    top, edges, baseline=below, fill=True, fc=BASE_COLOURS[base], label=base
                )
                below = top
            axes.axvline(0, color="black", lw=0.8)
            axes.set(ylim=(0, 1), xlim=(-20, 20))
            shape = {"fill": True, "alpha": 0.7} if kind == "real" else {"lw": 1.2}
            column[2].stairs(own["bits"], edges, color=colour, label=kind, **shape)
        column[2].set_xticks(list(map(place, TICKS)), [f"{tick:+d}" for tick in TICKS])
        sides = ("exon", "intron") if site == "donor" else ("intron", "exon")
        column[2].set_xlabel("Position ({} | {})".format(*sides))
    for axes, name in zip(panels[:, 0], ("Real sites", "False sites", "Bits"), strict=True):
        axes.set_ylabel(name)
    for axes in panels[::2, 1]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), reverse=axes is panels[0, 1])
    return figure


def add_profiles(section: Section, tables: Tables) -> None:
    section.heading("Real and proximal false sites")
    section.table(
        "sites",
        tables["sets"],
        "The learning and test sets share no gene. Genes that share a site count as one.",
    )
    section.figure(
        "figure1",
        _positions_figure(),
        "Positions around a junction; there is no 0. A tree may split on a blue position, on one "
        "with the next base, on one of 25 pairs across the junction, or on an acceptor's contrast.",
        "Figure 1",
    )
    frequencies = tables["frequencies"]
    section.figure(
        "frequencies",
        _frequency_figure(frequencies),
        "The share of each base, and the information beyond that of the bases 20 to 50 nt away.",
    )
    section.table("frequencies", frequencies, "The numbers behind the figure.", rows_shown=4)
    contrasts = tables["contrasts"].pivot_table(
        "contrast", ["range", "measured_on"], "kind", sort=False
    )
    section.table(
        "table1",
        contrasts.reset_index()[["range", "real", "false", "measured_on"]],
        "Contrast at acceptors: (C+T)/(A+G) before the site over the same after it, with bases "
        "pooled. It measures the polypyrimidine tract against the exon.",
        "Table 1",
        decimals=2,
    )
