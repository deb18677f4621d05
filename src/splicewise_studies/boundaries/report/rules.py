"""The extended trees as rules, and the positions that they use."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from splicewise.genome.motifs import SITES
from splicewise_studies.boundaries.report.profiles import draw_junction, place
from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import BLUE, ORANGE, new_figure

_SHOWN = 12


def positions_of(candidate: str) -> list[int]:
    return [] if candidate == "contrast" else [int(p) for p in candidate.strip("[]").split(",")]


def _rule_table(rules: pd.DataFrame) -> pd.DataFrame:
    counts = {
        name: rules[f"{name}_real"].astype(str) + "/" + rules[f"{name}_sites"].astype(str)
        for name in ("learning", "test")
    }
    return rules.assign(**counts)[["rule", "sign", "learning", "test", "definition"]]


def _signal_figure(signals: pd.DataFrame) -> Figure:
    figure, panels = new_figure(1, 2, height=3.3)
    turn = np.linspace(0, np.pi, 40)
    for axes, site in zip(panels, SITES, strict=True):
        draw_junction(axes, site, 8)
        for position in (*range(-8, 0), *range(1, 9)):
            axes.text(place(position), -1, f"{position:+d}", size=6.5, ha="center", va="center")
        for model, colour, foot, up in (("learned", BLUE, 0.7, 1), ("published", ORANGE, -1.5, -1)):
            removed = signals[signals["site"] == site].set_index("candidate")[model]
            for candidate, share in removed[removed >= 0.5].items():
                ends, width = list(map(place, positions_of(str(candidate)))), 1.2 * share**0.5
                if len(ends) == 2:
                    middle, radius = np.mean(ends), (ends[1] - ends[0]) / 2
                    arc = (
                        middle + radius * np.cos(turn),
                        foot + up * (radius**0.8 + 0.3) * np.sin(turn),
                    )
                    axes.plot(*arc, color=colour, lw=width, alpha=0.7, solid_capstyle="butt")
                elif ends:
                    axes.plot(ends, [foot + up * 0.2], "o", color=colour, ms=2 * width, alpha=0.7)
            rest = f"; contrast removes {removed['contrast']:.0f}%" if "contrast" in removed else ""
            axes.text(-8, foot + up * 4.7, model + rest, color=colour, va="center")
        axes.set(title=f"{site.capitalize()}s", ylim=(-6.7, 6))
    return figure


def add_rules(section: Section, tables: Tables, smallest_node: int) -> None:
    section.heading("Rules")
    totals = tables["totals"].query("depth == 'extended'").drop(columns=["depth", "gini"])
    paper = totals.query("model == 'published' and set == 'test'").set_index("site")
    section.finding(
        "**The paper's own rules**, on the test genes, keep "
        + " and ".join(
            f"{row['real_kept']:.0f}% of real {site}s while removing {row['false_removed']:.0f}% "
            "of the false ones nearby,"
            for site, row in paper.iterrows()
        ).removesuffix(",")
        + "."
    )
    section.text(
        f"The trees are extended until no split is worth making or would leave under "
        f"{smallest_node} sites on a side. A rule is positive if real sites are more common in its "
        "leaf than in the whole learning set. The more sites there are, the more rules "
        "this limit allows. The published rules were fitted to the paper's own learning set, "
        "so both sets here are tests for them, to be compared with the paper's test figures. "
        "Precision also depends on the share of real sites, which was 21 to 25% there."
    )
    section.table(
        "rule_totals",
        totals,
        "What the rules do, in per cent. The error rate is the share of real sites among those "
        'removed, and precision is the paper\'s "specificity".',
        decimals=1,
    )
    for site, number in zip(SITES, (2, 3), strict=True):
        rules = tables["rules"][tables["rules"]["site"] == site]
        for model, caption in (
            ("published", f"The paper's {site} rules on this run's sites"),
            ("learned", f"The {site} rules learned here"),
        ):
            own = rules[rules["model"] == model]
            first, later = (own[own["depth"] == depth] for depth in ("four-layer", "extended"))
            later = later[later["rule"].str.contains(".", regex=False)]
            split = first["rule"].isin(later["rule"].str.split(".").str[0])
            shown = pd.concat(
                [first.assign(sign=first["sign"].mask(split, "split further")), later]
            )
            section.table(
                f"table{number}_{model}",
                _rule_table(shown),
                f"{caption}: the four-layer tree, then its extension. Counts are real / all sites.",
                f"Table {number}" if model == "published" else "",
                rows_shown=len(shown) if model == "published" else _SHOWN,
            )

    section.heading("Which positions carry the signal")
    signals = tables["splits"].pivot_table("removed", ["site", "candidate"], "model", "sum")
    signals = signals.fillna(0).sort_values("learned", ascending=False).reset_index()
    section.figure(
        "signal_pairs",
        _signal_figure(signals),
        "Pairs (arcs) and single positions (dots) that the rules split on, drawn by the share of "
        "the test set's Gini impurity that they remove, from 0.5%. A pair can earn its place "
        "because each of its bases matters, so an arc alone does not prove an interaction.",
    )
    section.table(
        "signal_pairs",
        signals,
        "Impurity removed by each candidate (%). The first split takes the credit for what it "
        "shares with later ones.",
        decimals=1,
        rows_shown=10,
    )
