"""Shapes and text on a matplotlib figure, placed in points from its top left corner."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

INK, SOFT, RULE = "#18252b", "#55656e", "#b4bfc5"
LETTER_WIDTH = 0.56  # of the type's size, on average
Point = tuple[float, float]


def text_width(text: str, size: float) -> float:
    return len(text) * size * LETTER_WIDTH


@cache
def _glyph(letter: str) -> Path:
    """One point high, centred on x = 0, and upside down as the canvas is."""
    path = TextPath((0, 0), letter, 1, FontProperties(family=["DejaVu Sans Mono"]))
    return path.transformed(Affine2D().translate(-0.3, -0.36).scale(1, -1))


def _placed(shape: Path, scale: float, at: Point) -> Path:
    return Path(np.multiply(shape.vertices, scale) + at, shape.codes)


class Canvas:
    """It grows downwards: `y` is how much is filled. There are no Axes, which are slow to make."""

    def __init__(self, width: float) -> None:
        self.width, self.y = width, 0.0
        self._figure, self._flip = Figure(facecolor="white"), Affine2D()
        self._transform = self._flip + self._figure.dpi_scale_trans
        self._taken: list[Bbox] = []

    def finish(self) -> Figure:
        self._figure.set_size_inches(self.width / 72, self.y / 72)
        self._flip.scale(1 / 72, -1 / 72).translate(0, self.y / 72)
        return self._figure

    def text(
        self, x: float, y: float, text: str, size: float = 8.5, color: str = INK, **style: Any
    ) -> None:
        """`y` is the baseline. The text is never read as mathematics or TeX."""
        plain: Any = {"family": "DejaVu Sans", "parse_math": False, "usetex": False}
        self._figure.add_artist(
            Text(x, y, text, color=color, size=size, transform=self._transform, **plain, **style)
        )

    def label(self, x: float, y: float, text: str, color: str = INK, **style: Any) -> bool:
        """Small centred text, unless an earlier label is in its way. Returns whether it fitted."""
        half = 0.55 * text_width(text, 8) + 1
        x = min(max(x, half), self.width - half)
        box = Bbox.from_extents(x - half, y - 7.5, x + half, y)
        if any(box.overlaps(other) for other in self._taken):
            return False
        self._taken.append(box)
        self.text(x, y, text, 8, color, ha="center", **style)
        return True

    def shapes(
        self, paths: Sequence[Path], fill: str = "none", edge: str = "none", **style: Any
    ) -> None:
        if paths:
            style = {"linewidth": 1, "snap": False, "transform": self._transform, **style}
            path = Path.make_compound_path(*paths)
            self._figure.add_artist(PathPatch(path, facecolor=fill, edgecolor=edge, **style))

    def lines(self, lines: Sequence[Sequence[Point]], color: str, **style: Any) -> None:
        self.shapes([Path(line) for line in lines], edge=color, **style)

    def boxes(
        self, spans: Sequence[Point], top: float, bottom: float, *colors: str, **style: Any
    ) -> None:
        corners = ([(a, top), (b, top), (b, bottom), (a, bottom), (a, top)] for a, b in spans)
        self.shapes([Path(each, closed=True) for each in corners], *colors, **style)

    def arcs(self, spans: Sequence[Point], y: float, color: str, **style: Any) -> None:
        codes = [Path.MOVETO, Path.CURVE3, Path.CURVE3]
        bends = ([(a, y), ((a + b) / 2, y - min(10 + (b - a) / 6, 32)), (b, y)] for a, b in spans)
        self.shapes([Path(points, codes) for points in bends], edge=color, **style)

    def marks(self, points: Sequence[Point], square: bool, *colors: str) -> None:
        shape = Path.unit_regular_polygon(4) if square else Path.unit_circle()
        scale = 3.8 if square else 3
        placed = [_placed(shape, scale, point) for point in points]
        self.shapes(placed, *colors)

    def letters(self, letters: Sequence[tuple[float, str]], y: float, color: str) -> None:
        """Each is centred on its own x, and on `y`."""
        glyphs = ((_glyph(letter), x) for x, letter in letters if letter != " ")
        self.shapes([_placed(glyph, 10.5, (x, y)) for glyph, x in glyphs], color)
