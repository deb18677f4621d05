"""The figures of the factor study."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splicewise.evaluation.curves import auc_roc, pr_curve, roc_curve, thin_curve
from splicewise.formats.proteins import AMINO_ACIDS
from splicewise_studies.report.style import BLUE, GREY, ORANGE, new_figure

Scored = Mapping[str, tuple[np.ndarray, np.ndarray]]  # labels and scores, by curve


def flow(steps: list[tuple[str, str]]) -> Figure:
    """Boxes with a title and a text each, joined by arrows."""
    figure, axes = new_figure(height=1.7)
    axes.set(xlim=(-0.5, len(steps) - 0.5), ylim=(0, 1))
    axes.axis("off")
    for at, (title, text) in enumerate(steps):
        axes.bar(at, 0.96, 0.86, bottom=0.02, color=f"{BLUE}18", edgecolor=BLUE)
        axes.text(at, 0.87, title, ha="center", va="center", weight="bold")
        axes.text(at, 0.76, text, ha="center", va="top", size=8, linespacing=1.5)
        if at:
            axes.annotate("", (at - 0.43, 0.5), (at - 0.57, 0.5), arrowprops={"arrowstyle": "->"})
    return figure


def pssm_steps(name: str, sequence: str, matrix: np.ndarray, vector: np.ndarray) -> Figure:
    """From a protein's matrix to its 400 values."""
    figure, (rows, sums, scaled) = new_figure(1, 3, height=3.3)
    shown = matrix[: len(AMINO_ACIDS)]
    residues = [f"{residue}{at}" for at, residue in enumerate(sequence[: len(shown)], 1)]
    _heat(rows, shown, f"PSSM of {name}\n({len(shown)} of {len(sequence)} rows)", residues)
    square = vector.reshape(len(AMINO_ACIDS), -1)
    _heat(sums, np.log(square / (1 - square)), "x: rows summed by residue,\nover the length")
    _heat(scaled, square, "The 400 features:\n1 / (1 + exp(-x))", centre=0.5)
    return figure


def composition(amino_acids: np.ndarray, labels: np.ndarray) -> Figure:
    """The mean share of each amino acid in the two classes."""
    figure, axes = new_figure(height=3)
    order = np.argsort(list(AMINO_ACIDS))
    classes = ((-0.2, labels, "Splicing factors", ORANGE), (0.2, ~labels, "Other proteins", BLUE))
    for shift, members, name, colour in classes:
        values = 100 * amino_acids[members][:, order]
        error = values.std(axis=0) / np.sqrt(len(values))
        places = np.arange(len(order)) + shift
        axes.bar(places, values.mean(axis=0), 0.4, yerr=error, label=name, color=colour)
    axes.set_xticks(range(len(order)), sorted(AMINO_ACIDS))
    axes.set(xlabel="Amino acid", ylabel="Share of residues (%)")
    axes.legend()
    return figure


def dipeptides(tested: pd.DataFrame) -> Figure:
    """The probability differences, with a dot on each significant dipeptide."""
    figure, axes = new_figure(height=4.6, width=5.6)
    size = len(AMINO_ACIDS)
    _heat(axes, tested["difference"].to_numpy().reshape(size, size), "")
    first, second = np.divmod(np.flatnonzero(tested["significant"]), size)
    axes.scatter(second + 0.5, first + 0.5, s=5, color="black")
    axes.set(xlabel="Second residue", ylabel="First residue")
    return figure


def curves(scored: Scored) -> Figure:
    """ROC and precision-recall curves."""
    figure, (roc, precision) = new_figure(1, 2, height=4.3)
    for name, (labels, scores) in scored.items():
        label = f"{name} ({auc_roc(labels, scores):.3f})"
        roc.plot(*thin_curve(*roc_curve(labels, scores)), label=label)
        precision.plot(*thin_curve(*pr_curve(labels, scores)))
    roc.plot([0, 1], [0, 1], ":", color=GREY)
    roc.set(xlabel="1 - specificity", ylabel="Sensitivity")
    precision.set(xlabel="Sensitivity", ylabel="Precision", ylim=(0, 1.02))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def _heat(
    axes: Axes, values: np.ndarray, title: str, rows: list[str] | None = None, centre: float = 0
) -> None:
    letters = list(AMINO_ACIDS)
    reach = np.abs(values - centre).max()
    limits = {"vmin": centre - reach, "vmax": centre + reach}
    ticks = {"xticklabels": letters, "yticklabels": rows or letters}
    sns.heatmap(values, ax=axes, cmap="RdBu_r", rasterized=True, **limits, **ticks)
    axes.tick_params(labelsize=6 if title else 8, length=0, labelrotation=0)
    axes.set_title(title)
