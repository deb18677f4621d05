"""Panels of ROC and precision-recall curves."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

AXIS_NAMES = {"roc": ("1 - specificity", "Sensitivity"), "pr": ("Recall", "Precision")}
# Good classifiers differ only in one corner of the unit square.
CORNERS = {"roc": ((0, 0.3), (0.7, 1.002)), "pr": ((0, 1.005), (0.3, 1.005))}


def draw_curves(
    axes: Axes,
    curves: pd.DataFrame,
    curve: str,
    by: str,
    name: Callable[[Any], str] = str,
    zoom: bool = False,
) -> None:
    """A line for each value of the column `by`; the first is drawn on top."""
    lines = curves[curves["curve"] == curve].groupby(by, sort=False)
    for order, (key, line) in enumerate(lines):
        axes.plot(line["x"], line["y"], label=name(key), linewidth=1.1, zorder=50 - order)
    x_limits, y_limits = CORNERS[curve] if zoom else ((-0.01, 1.01), (0, 1.01))
    axes.set(xlabel=AXIS_NAMES[curve][0], ylabel=AXIS_NAMES[curve][1], xlim=x_limits, ylim=y_limits)
