"""Draws scenes: the sites without and with the variant, above annotated and predicted exons."""

import math
import textwrap
import threading
import warnings
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from splicewise.variants import card
from splicewise.variants.canvas import INK, RULE, SOFT, Canvas, Point, text_width
from splicewise.variants.consequence import Span
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE
from splicewise.variants.scene import AROUND, NOTABLE, SPELT, Chain, Scene

MOST_PICTURES = {"svg": 10, "png": 10, "pdf": 100}  # in one file
WIDE, NARROW = 700, 290  # points: for a page, and for a phone
SITE_COLORS = "#1f66c1", "#bc5a00"  # donor and acceptor, which also differ in shape
EXON, EXON_TINT, GAINED, LOST = "#4d626d", "#e6ebee", "#8a3fb5", "#b9282f"
GAINED_TINT, EDIT, EDIT_TINT = "#e6d3f2", "#8a6d00", "#ffe58a"
VERDICT_COLORS = {"likely": LOST, "uncertain": EDIT, "unlikely": "#1a7446", None: SOFT}
MARGIN, PANEL = 10, 46  # PANEL is the height of a probability of 1
LONGEST = 400  # a longer stretch is drawn no wider
_FONTS = threading.Lock()  # matplotlib's text is not safe to lay out in two threads


def draw(scenes: Iterable[Scene], width: float = WIDE, heading: bool = True) -> Figure:
    """One picture below another. Without `heading`, the name, verdict and sentence are left out."""
    canvas = Canvas(width)
    for scene in scenes:
        if canvas.y:
            canvas.lines([[(0, canvas.y), (width, canvas.y)]], INK)
        if heading:
            _heading(canvas, scene)
        _Picture(canvas, scene).draw()
    return canvas.finish()


def save(scenes: Sequence[Scene], output: BinaryIO, format: str, **layout: Any) -> None:
    """As `svg`, `png`, or `pdf` with a page for each scene. `layout` is for `draw`."""
    with _FONTS, warnings.catch_warnings():
        # A letter of a name that the font lacks is drawn as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        if format == "pdf":
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(output, metadata={"CreationDate": None}) as pages:
                for scene in scenes:
                    pages.savefig(draw([scene], **layout))
        else:
            undated = {"Date": None} if format == "svg" else None
            draw(scenes, **layout).savefig(output, format=format, dpi=160, metadata=undated)


def _paragraph(canvas: Canvas, text: str, size: float, color: str = INK, **style: Any) -> None:
    room = (canvas.width - 2 * MARGIN) / text_width("x", size * (1.25 if style else 1))
    for line in textwrap.wrap(text, int(room), break_on_hyphens=False):
        canvas.y += 1.4 * size
        canvas.text(MARGIN, canvas.y, line, size, color, **style)


def _heading(canvas: Canvas, scene: Scene) -> None:
    answer = scene.answer
    canvas.y += 6
    _paragraph(canvas, card.shorten(card.title(answer), 200), 13, weight="bold")
    _paragraph(
        canvas, "; ".join(card.shorten(part, 100) for part in card.subtitle(answer)), 9, SOFT
    )
    canvas.y += 6
    _paragraph(canvas, card.verdict(answer), 10.5, VERDICT_COLORS[answer["verdict"]], weight="bold")
    _paragraph(canvas, card.printable(answer["summary"] or ""), 9.5)
    canvas.y += 4


def _covers(spans: Sequence[Span], columns: NDArray) -> NDArray[np.bool_]:
    """For each column, whether the base after it lies in one of these ordered spans."""
    return np.searchsorted(np.ravel(spans), columns, "right") % 2 == 1


def _introns(exons: Sequence[Span]) -> list[Span]:
    return [(one[1], other[0]) for one, other in pairwise(exons)]


def _signed(number: int) -> str:
    return f"{number:+,}".replace("-", "\N{MINUS SIGN}")


class _Picture:
    """The axis is cut wherever something starts or ends, and each piece is drawn as wide as the
    square root of its length. So one base can be seen beside an intron of a million.
    """

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self.canvas, self.scene = canvas, scene
        self.left, self.right = MARGIN + 20, canvas.width - MARGIN
        edit = scene.edit
        spans = [scene.view, scene.searched, edit.span, edit.gap(0), edit.gap(1), *scene.exons]
        spans += [exon for chain in scene.chains for exon in chain.exons]
        moved = [site.column for site in scene.sites if site.change >= NOTABLE][:6]
        moved += [] if scene.exons else [edit.span[0] - AROUND, edit.span[1] + AROUND]
        self.edges = np.unique(np.array([*np.ravel(spans), *moved]).clip(*scene.view))
        widths = 0.3 + np.sqrt(np.diff(self.edges).clip(max=LONGEST))
        near = _covers([scene.searched], self.edges[:-1])
        widths = np.append(0, np.cumsum(widths * np.where(near, 1, 0.6)))
        self.places = self.left + widths / widths[-1] * (self.right - self.left)

    def x(self, column: float) -> float:
        return float(np.interp(column, self.edges, self.places))

    def across(self, spans: Iterable[Span]) -> list[Point]:
        """The spans that are in view, in points."""
        low, high = self.scene.view
        return [(self.x(a), self.x(b)) for a, b in spans if a < high and low < b and a < b]

    def exonic(self, side: int, exons: Sequence[Span], columns: NDArray) -> NDArray[np.bool_]:
        return _covers(exons, columns) & ~_covers([self.scene.edit.gap(side)], columns)

    def runs(self, chosen: NDArray) -> list[Span]:
        """The chosen pieces of the axis, joined where they touch."""
        turns = self.edges[np.flatnonzero(np.diff(chosen, prepend=False, append=False))].tolist()
        return list(zip(turns[::2], turns[1::2], strict=True))

    def draw(self) -> None:
        canvas, scene = self.canvas, self.scene
        canvas.y += 4
        self._sites(REFERENCE, "Splice sites in the reference")
        self._sites(ALTERNATIVE, "Splice sites with the variant")
        if scene.exons:
            self._annotated()
        for chain, name in zip(scene.chains, ("Predicted", "Nearly as likely"), strict=False):
            unsure = name == "Predicted" and scene.answer["verdict"] == "uncertain"
            self._predicted(chain, "If splicing changes" if unsure else name)
        if scene.letters:
            self._close_up(scene.letters)
        self._key()

    def _track(self, title: str, height: float) -> float:
        """Makes room for a track, with the edit marked across it, and returns its foot."""
        canvas = self.canvas
        canvas.text(MARGIN, canvas.y + 13, title, weight="bold")
        top, canvas.y = canvas.y + 18, canvas.y + 18 + height
        low, high = map(self.x, self.scene.edit.span)
        spare = max(3 - (high - low), 0) / 2
        canvas.boxes([(low - spare, high + spare)], top, canvas.y, EDIT_TINT, alpha=0.6, zorder=0.5)
        return canvas.y

    def _sites(self, side: int, title: str) -> None:
        canvas, scene = self.canvas, self.scene
        foot = self._track(title, PANEL + 13)
        exons = self.runs(self.exonic(REFERENCE, scene.exons, self.edges[:-1]))
        canvas.boxes(self.across(exons), foot - PANEL, foot, EXON_TINT, zorder=0)
        ((low, high),) = self.across([scene.searched])
        canvas.lines([[(low, foot), (high, foot)]], SOFT, linewidth=0.8)
        axis = self.left - 12
        canvas.lines(
            [[(axis - 2, foot - PANEL), (axis, foot - PANEL), (axis, foot), (axis - 2, foot)]], RULE
        )
        for tick in (0, 1):
            canvas.text(axis - 4, foot - tick * PANEL + 2.5, str(tick), 7, SOFT, ha="right")

        def top(column: int, probability: float) -> Point:
            return self.x(column), foot - PANEL * float(np.nan_to_num(probability))

        gap = scene.edit.gap(side)
        present = [site for site in scene.sites if not gap[0] < site.column < gap[1]]
        for kind, color in enumerate(SITE_COLORS):
            if side == ALTERNATIVE:
                fallen = [s for s in scene.sites if s.kind == kind and s.ref - s.alt >= NOTABLE]
                ghosts = [top(site.column, site.ref) for site in fallen]
                canvas.lines([[(x, foot), (x, y)] for x, y in ghosts], color, linestyle=":")
                canvas.marks(ghosts, bool(kind), "white", color)
            tops = [top(s.column, (s.ref, s.alt)[side]) for s in present if s.kind == kind]
            canvas.lines([[(x, foot), (x, y)] for x, y in tops], color, linewidth=1.4)
            canvas.marks(tops, bool(kind), color)
        for site in sorted(present, key=lambda site: -site.change):
            value, moved = (site.ref, site.alt)[side], site.change >= NOTABLE
            if site.used or moved or value >= 0.5:
                x, y = top(site.column, value)
                text = "?" if math.isnan(value) else f"{value:.2f}"
                style = {"weight": "bold" if moved else "normal", "zorder": 4}
                color = SITE_COLORS[site.kind]
                if side == ALTERNATIVE and site.ref - site.alt >= NOTABLE:
                    y = top(site.column, site.ref)[1]
                    text = f"{site.ref:.2f}\N{RIGHTWARDS ARROW}{text}"
                any(canvas.label(x + dx, y - 5.5, text, color, **style) for dx in (0, 11, -11))
        if side == REFERENCE:
            self._name_edit(foot + 10)
        elif not scene.exons:  # nothing else tells the scale
            ends = scene.view[0] - scene.edit.span[0], scene.view[1] - scene.edit.span[1]
            for x, distance in zip((low, high), ends, strict=True):
                canvas.label(x, foot + 10, _signed(distance), SOFT)
        canvas.y += 9 if side == REFERENCE or not scene.exons else 4

    def _name_edit(self, y: float) -> None:
        edit, letters = self.scene.edit, self.scene.letters
        if letters and edit.removed == edit.added <= 4:
            name = ">".join(text[SPELT : SPELT + edit.added] for text in letters)
        else:
            counts = {"deleted": edit.removed, "inserted": edit.added}
            name = ", ".join(f"{count:,} {how}" for how, count in counts.items() if count)
        self.canvas.label(sum(map(self.x, edit.span)) / 2, y, name, EDIT, weight="bold")

    def _exon_track(self, title: str, side: int) -> float:
        """Draws the DNA, which is dotted where this haplotype has none. Returns its height."""
        canvas, middle = self.canvas, self._track(title, 30) - 7
        missing = _covers([self.scene.edit.gap(side)], self.edges[:-1])
        for chosen, style in ((~missing, "-"), (missing, ":")):
            lines = [[(a, middle), (b, middle)] for a, b in self.across(self.runs(chosen))]
            canvas.lines(lines, RULE if style == "-" else SOFT, linestyle=style)
        canvas.y += 12
        return middle

    def _number(self, exons: Sequence[Span], names: Sequence[object], middle: float) -> None:
        """Each name goes on its exon, if there is room."""
        for exon, name in zip(exons, names, strict=True):
            for low, high in self.across([exon]):
                if high - low > text_width(str(name), 8) + 3:
                    self.canvas.label((low + high) / 2, middle + 3, str(name), "white")

    def _numbered(self, pieces: list[Span]) -> tuple[list[Span], list[object]]:
        """The widest of the pieces in each annotated exon, and that exon's number."""
        starts = [low for low, _ in self.scene.exons]
        ordered = sorted(pieces, key=lambda piece: self.x(piece[1]) - self.x(piece[0]))
        widest = {int(np.searchsorted(starts, piece[0], "right")): piece for piece in ordered}
        return list(widest.values()), ["exon" if self.scene.lone else n for n in widest]

    def _annotated(self) -> None:
        canvas, scene = self.canvas, self.scene
        middle = self._exon_track("Annotated splicing", REFERENCE)
        pieces = self.runs(self.exonic(REFERENCE, scene.exons, self.edges[:-1]))
        canvas.boxes(self.across(pieces), middle - 7, middle + 7, EXON)
        canvas.arcs(self.across(_introns(scene.exons)), middle - 7, EXON)
        self._number(*self._numbered(pieces), middle)
        gap = scene.edit.gap(REFERENCE)
        for low, high in [] if scene.lone else [*scene.exons, *_introns(scene.exons)]:
            length = high - low - (gap[1] - gap[0]) * (low <= gap[0] and gap[1] <= high)
            for a, b in self.across([(low, high)]):
                if b - a > text_width(f"{length:,}", 8):
                    canvas.label((a + b) / 2, middle + 17, f"{length:,}", SOFT)

    def _predicted(self, chain: Chain, title: str) -> None:
        canvas, scene = self.canvas, self.scene
        what = "no change" if chain.kind == "none" else chain.kind.replace("_", " ")
        middle = self._exon_track(f"{title}: {what}", ALTERNATIVE)
        old = self.exonic(REFERENCE, scene.exons, self.edges[:-1])
        new = self.exonic(ALTERNATIVE, chain.exons, self.edges[:-1])
        kept, gained, lost = map(self.runs, (old & new, new & ~old, old & ~new))
        top, foot = middle - 7, middle + 7
        canvas.boxes(
            self.across(lost), top + 0.5, foot - 0.5, "white", LOST, linestyle=(0, (2, 1.5))
        )
        canvas.boxes(self.across(kept), top, foot, EXON)
        canvas.boxes(self.across(gained), top, foot, GAINED)
        usual, introns = set(_introns(scene.exons)), _introns(chain.exons)
        canvas.arcs(self.across(each for each in introns if each in usual), top, EXON)
        novel = self.across(each for each in introns if each not in usual)
        canvas.arcs(novel, top, GAINED, linewidth=1.8)
        self._number(*self._numbered(kept), middle)
        if chain.kind == "exon_duplication" and len(gained) == len(chain.concerned):
            self._number(gained, chain.concerned, middle)
        for spans, sign, color in ((gained, 1, GAINED), (lost, -1, LOST)):
            if len(spans) > 3:  # one figure for many exons
                labels = [((spans[0][0], spans[-1][1]), sum(b - a for a, b in spans))]
            else:
                labels = [(span, span[1] - span[0]) for span in spans]
            for span, size in labels:
                x, text = sum(map(self.x, span)) / 2, _signed(sign * size)
                any(canvas.label(x + dx, foot + 10, text, color, weight="bold") for dx in (0, 24))

    def _close_up(self, letters: tuple[str, str]) -> None:
        """The bases around the edit. Those of exons are capitals on a tint."""
        canvas, scene = self.canvas, self.scene
        left, step = MARGIN + 46, 9.0 if canvas.width < WIDE else 10.0
        size = len(letters[0]) - 2 * SPELT
        flank = min((int((self.right - left) / step) - size) // 2, SPELT)
        if flank < 4:
            return
        columns = np.arange(scene.edit.start - flank, scene.edit.span[1] + flank)
        places = left + step * np.arange(len(columns))
        canvas.text(MARGIN, canvas.y + 15, "Close-up", weight="bold")
        top = canvas.y + 22
        canvas.y = top + 32
        edited = places[flank], places[flank] + size * step
        canvas.boxes([edited], top - 3, canvas.y + 1, EDIT_TINT, zorder=0.5)
        canvas.boxes([edited], top - 3, canvas.y + 1, "none", EDIT, linewidth=0.8, zorder=2)
        old = self.exonic(REFERENCE, scene.exons, columns)
        new = self.exonic(ALTERNATIVE, scene.chains[0].exons if scene.chains else [], columns)
        for row, (name, exonic) in enumerate({"reference": old, "variant": new}.items()):
            y, text = top + 16 * row + 7, letters[row][SPELT - flank :]
            canvas.text(MARGIN, y + 3, name, 8, SOFT)
            for chosen, tint in ((exonic & old, "#cfd9de"), (exonic & ~old, GAINED_TINT)):
                canvas.boxes([(x, x + step) for x in places[chosen]], y - 7, y + 7, tint)
            capital = exonic if (scene.exons, scene.chains)[row] else np.ones_like(exonic)
            cased = np.where(capital, list(text[: len(places)]), list(text[: len(places)].lower()))
            canvas.letters(list(zip(places + step / 2, cased.tolist(), strict=True)), y, INK)

    def _key(self) -> None:
        canvas, scene = self.canvas, self.scene
        canvas.y += 18
        x, y = MARGIN + 4.0, canvas.y - 3
        entries = [
            ("donor", False, SITE_COLORS[0], "none"),
            ("acceptor", True, SITE_COLORS[1], "none"),
        ]
        if any(site.ref - site.alt >= NOTABLE for site in scene.sites):
            entries.append(("as it was", False, "white", SOFT))
        for name, square, *colors in entries:
            canvas.marks([(x, y)], square, *colors)
            canvas.text(x + 7, canvas.y, name, 8, SOFT)
            x += text_width(name, 8) + 20
        canvas.boxes([(x - 4, x + 4)], y - 4, y + 4, EDIT_TINT)
        canvas.text(x + 7, canvas.y, "variant", 8, SOFT)
        canvas.y += 3
        strand = "plus" if scene.strand > 0 else "minus"
        note = f"The {strand} strand, 5' to 3', not to scale. Heights are probabilities"
        note += ", along the dark line only; lengths are in bases." if scene.exons else "."
        _paragraph(canvas, note, 8, SOFT)
        canvas.y += 10
