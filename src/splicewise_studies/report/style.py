"""One look for every figure. Make figures with `new_figure`, never with pyplot."""

from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#6B7280"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY)
BASE_COLOURS = {"A": GREEN, "C": BLUE, "G": ORANGE, "T": RED}

matplotlib.use("agg")  # seaborn and logomaker import pyplot, and jobs have no screen
matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "font.size": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,  # text that editors can change
    }
)


def new_figure(
    rows: int = 1, columns: int = 1, height: float = 3.6, width: float = 8.5, **options: Any
) -> tuple[Figure, Any]:
    """A figure, sized in inches, and its axes. `options` are those of `Figure.subplots`."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)
