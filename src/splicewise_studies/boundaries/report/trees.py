"""The four-layer trees, and the paper's checks on them."""

import textwrap

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import SKY, new_figure

_SHADES = LinearSegmentedColormap.from_list("real", ["white", SKY])
_LAYER_X = (0.0, 1.0, 2.1, 3.35)


def _draw_tree(axes: Axes, nodes: pd.DataFrame) -> None:
    """The root is on the left, and each branch carries its condition."""
    for node in nodes.to_dict("records"):
        number, real, sites = node["node"], node["learning_real"], node["learning_sites"]
        x, y = _node_place(number)
        name = f"{node['rule']}: " if isinstance(node["rule"], str) else ""
        share = real / max(sites, 1)
        gap = " " if x == _LAYER_X[-1] else "\n"
        box = {"boxstyle": "round,pad=0.3", "fc": _SHADES(share), "ec": "0.4", "lw": 0.6}
        text = f"{name}{real:,}/{sites:,}{gap}({share:.1%})"
        axes.text(x, y, text, size=7, ha="left", va="center", bbox=box)
        if number:
            parent_x, parent_y = _node_place((number - 1) // 2)
            axes.plot([parent_x + 0.15] * 2 + [x], [parent_y, y, y], color="0.4", lw=0.7)
            condition = textwrap.fill(node["condition"].replace("!=", "≠").replace(">=", "≥"), 34)
            above = y < parent_y
            axes.annotate(
                condition,
                (parent_x + 0.15, y),
                (0, 2 if above else -2),
                textcoords="offset points",
                size=6.5,
                va="bottom" if above else "top",
            )
    axes.set(xlim=(-0.05, 4.1), ylim=(8.2, -0.2))
    axes.axis("off")


def _node_place(number: int) -> tuple[float, float]:
    layer = (number + 1).bit_length() - 1
    return _LAYER_X[layer], (number + 1.5 - 2**layer) * 8 / 2**layer


def _tree_figure(nodes: pd.DataFrame) -> Figure:
    figure, panels = new_figure(2, 1, height=7.2)
    titles = {"learned": "Learned here", "published": "The paper's tree, on the same sites"}
    for axes, (model, title) in zip(panels, titles.items(), strict=True):
        _draw_tree(axes, nodes[nodes["model"] == model])
        axes.set_title(title, loc="left")
    return figure


def add_trees(section: Section, tables: Tables) -> None:
    section.heading("Four-layer trees")
    section.text(
        "Each split divides a candidate's values into any two subsets, or cuts contrast at a "
        "threshold. R is A or G, Y is C or T, N is any base, and {A,C}G is AG or CG. The "
        "paper's commercial tree builder is not described. Ours takes the split with the highest "
        "G statistic, and guards against noise in three ways that the `tree` settings control."
    )
    nodes, totals = tables["nodes"], tables["totals"]
    for site, number in (("acceptor", 2), ("donor", 3)):
        section.figure(
            f"figure{number}",
            _tree_figure(nodes[nodes["site"] == site]),
            f"{site.capitalize()} trees. A node shows real sites / all sites of the learning set, "
            "and is shaded by that share.",
            f"Figure {number}",
        )
    ginis = totals.pivot_table("gini", ["site", "model", "depth"], "set", sort=False)
    section.table(
        "gini",
        ginis.reset_index(),
        "Gini (%): how far a tree concentrates real sites in its better leaves, 2 x AUC - 1. "
        "Leaves keep the rank that they had when the tree was made.",
        decimals=1,
    )
    controls = tables["controls"].groupby(["positions", "gini"], sort=False)["share"]
    shares = controls.agg(lambda leaves: ", ".join(f"{share:.1f}" for share in leaves))
    section.table(
        "gini_controls",
        shares.rename("real sites in each leaf (%)").reset_index(),
        "For scale: three-layer acceptor trees on positions without and with a signal.",
        decimals=1,
    )
    section.table(
        "half_split",
        tables["halves"],
        "Gini (%) of four-layer trees grown on half of the learning genes.",
        decimals=1,
    )
    shuffles = tables["shuffles"].groupby(["site", "kind"], sort=False).mean()
    section.table(
        "shuffled_labels",
        shuffles.drop(columns="third").astype({"sites": int}).reset_index(),
        "Mean Gini (%) when sites of one kind get random labels, and a tree is grown on a third "
        "of them. What it reaches in its own third is fitted noise; in the others, expect 0.",
        decimals=1,
    )
