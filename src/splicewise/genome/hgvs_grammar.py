"""Reads a variant's name, as a laboratory report has it, into its parts. No genome is needed."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from splicewise.errors import DataError

LONGEST_NAME = 100_000
LONGEST_SHAPE = 120  # the library's time grows faster than a description's length
LONGEST_EDIT = 10_000_000

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2192\u203a\u02c3", ">")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff\"'\u2018\u2019\u201c\u201d")
    | {"\u2217": "*"}
)
_BUILD = re.compile(r"(?i)[(\[]?\b(GRCh3[78]|hg19|hg38)(?:\.p\d+)?\b[)\]]?")
_ZYGOSITY = re.compile(r"(?i)[ ,;(]{1,9}(?:het|hom|hemi)(?:(?:ero|o)?zygous)?\)?$")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SYSTEM = re.compile(r"(?i)(?<![a-z_])([cngmrp]) ?\. ?(?=[-*\d(\[?=a-z])")
_EFFECT = re.compile(r"(?i)[ ,;:/|(\[]{1,9}(?:(?:NP_|ENSP)[\d.]+ ?: ?)?[pr] ?\..*")
_COORDINATES = re.compile(
    r"(?i)(?P<contig>(?:chr )?\S{1,100}?)[-:_ ]{1,3}(?P<position>\d{1,12})[-:_ ]{0,3}"
    r"(?P<ref>[ACGTN]+)[-:_ >/]{1,4}(?P<alt>[ACGTN]+)"
)
_CHANGE = re.compile(
    r"(?i)[cngm] ?\. ?(?:[-+*()\[?_ \d]{1,99}"
    r"(?:[ACGTU]+ ?[>=\[]|del|dup|ins|inv|=)|[ACGT]\d+[ACGT])"
)
_ATTEMPT = re.compile(
    r"(?i)(?<![\w/])[cngmrp] ?\. ?[-*(\[ ]*[a-z]{0,3}\d"
    r"|^rs\d+$|^[NX][CMR]_\d|^(?:chr\w+|[\dXY]+)[-:]\d{5}"
)
_SPDI = re.compile(r"(?i)N[CGTWM]_[\d.]+:\d+:\w*:\w*")
_TOKEN = re.compile(r"(?i)(del|ins|dup|inv)|(\d+)|([ACGTUN]+)")
_KINDS = {"substitution", "deletion", "duplication", "insertion", "deletion_insertion", "inversion"}


class UnplacedError(DataError):
    """A name that gives no allele. `status` is the cause in a word or two."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Point(NamedTuple):
    """A base, as HGVS numbers it: `*12-3` is Point(12, -3, True)."""

    position: int  # negative before the first base
    offset: int = 0  # into an intron
    after_end: bool = False

    def __str__(self) -> str:
        return f"{'*' * self.after_end}{self.position}{f'{self.offset:+}' if self.offset else ''}"


class Span(NamedTuple):
    first: Point
    last: Point


class Name(NamedTuple):
    references: tuple[str, ...]  # the contig, transcript and gene, as far as they are given
    build: str | None
    system: str  # c, n or g; or vcf for chr-pos-ref-alt
    kind: str  # one of _KINDS
    span: Span
    stated: str | int | None  # what the name says is there now: the bases, or their number
    inserted: tuple[str | Span, ...]  # bases, or places to copy them from


def tidy(text: str) -> str:
    """Undo what word processors, PDF files and web pages do to a name.

    >>> tidy(" chr16:2,060,655\\u00a0G&gt;A.")
    'chr16:2060655 G>A'
    """
    text = unicodedata.normalize("NFKC", html.unescape(html.unescape(text)))
    text = " ".join(text.translate(_TYPOGRAPHY).split())
    return _THOUSANDS.sub("", text).replace("->", ">").strip(" ,;.")


def looks_like_name(text: str) -> bool:
    """Whether text has the outline of a whole name. Unlike `parse_name`, it is always quick.

    >>> [looks_like_name(text) for text in ("TSC2 c.976-15G>A", "16-55-G-A", "c.5del", "a.vcf")]
    [True, True, False, False]
    """
    text = _without_build(tidy(text[:LONGEST_SHAPE]))[0]
    if system := _SYSTEM.search(text):
        return bool(system.start()) and looks_like_change(text[system.start() :])
    return bool(_COORDINATES.fullmatch(text))


def looks_like_change(text: str) -> bool:
    """Whether text starts like the part of an HGVS name that follows the colon."""
    return bool(_CHANGE.match(tidy(text[:LONGEST_SHAPE])))


def meant_as_name(text: str) -> bool:
    """Whether text is an attempt at naming a variant, if only by a fragment or an rs number."""
    return bool(_ATTEMPT.search(tidy(text[:LONGEST_SHAPE]))) or looks_like_name(text)


def parse_name(text: str) -> Name:
    """Raises UnplacedError if the text does not describe one exact change of DNA.

    >>> name = parse_name("NM_000548.5(TSC2):c.976-15G>A (p.?)")
    >>> name.references, str(name.span.first), name.stated, name.inserted
    (('NM_000548.5', 'TSC2'), '976-15', 'G', ('A',))
    """
    if len(text) > LONGEST_NAME:
        raise UnplacedError("too_long", f"The name has over {LONGEST_NAME:,} characters.")
    text, build = _without_build(tidy(text))
    text = _ZYGOSITY.sub("", text)
    if not (found := _SYSTEM.search(text)):
        return _coordinates(text, build)
    system, change = found[1].lower().replace("m", "g"), text[found.end() :]
    if system in "pr":
        level = "protein" if system == "p" else "RNA"
        raise _unsupported(f"The name describes the {level}; give the c. or g. change of the DNA.")
    if _CHANGE.search(change):
        raise _unsupported("The name holds more than one description; give each on its own.")
    prefix = re.sub(r"(?i)\b(chr|[NX][CGMR]_) | ?(\.) ?", r"\1\2", text[: found.start()])
    words = re.findall(r"[^ :;,()\[\]]+", re.sub(r"(?i)\b([NX][CGMR]) ?(?=\d{6})", r"\1_", prefix))
    references = tuple(word for word in words if not re.fullmatch(r"(?i)exon\d+|-", word))
    if not references:
        example = "chr16" if system == "g" else "NM_000548.5"
        raise _unreadable(f"The name lacks its reference, such as {example}: in front.")
    return Name(references, build, system, *_change(_EFFECT.sub("", change)))


def _without_build(text: str) -> tuple[str, str | None]:
    if not (found := _BUILD.search(text)):
        return text, None
    rest = text[: found.start()] + text[found.end() :]
    return rest.strip(" ,;:-"), "GRCh38" if found[1].endswith("38") else "GRCh37"


def _coordinates(text: str, build: str | None) -> Name:
    if _SPDI.fullmatch(text):
        raise _unreadable(
            "This may be SPDI, which counts from 0, or a position from 1; "
            "give the g. name, or chr-pos-ref-alt with hyphens."
        )
    if re.fullmatch(r"(?i)rs\d+", text):
        raise _unreadable("An rs number needs a database; give the HGVS name or chr-pos-ref-alt.")
    if not (found := _COORDINATES.fullmatch(text)):
        raise _unreadable("Expected a name such as NM_000548.5:c.976-15G>A or chr16-2060655-G-A.")
    position, ref, alt = int(found["position"]), found["ref"].upper(), found["alt"].upper()
    span = Span(Point(position), Point(position + len(ref) - 1))
    return Name(
        (found["contig"].replace(" ", ""),), build, "vcf", "substitution", span, ref, (alt,)
    )


def _change(text: str) -> tuple[str, Span, str | int | None, tuple[str | Span, ...]]:
    if re.search(r"\d \d", text):
        raise _unreadable("A space stands between two numbers; a +, - or _ may have been lost.")
    text = re.sub(r"^([ACGT])(\d+)([ACGT])$", r"\2\1>\3", text.replace(" ", ""))  # ANNOVAR's way
    if re.search(r"\d{13}", text):
        raise _unreadable("A number has more digits than any position.")
    if text.endswith("="):
        raise UnplacedError("no_change", "The name says that nothing changes.")
    values: list[str] = [""]

    def placeholder(token: re.Match[str]) -> str:
        if token[1]:
            return token[1].lower()
        values.append(token[0].upper().replace("U", "T"))
        return str(len(values) - 1) if token[2] else "A" * (len(values) - 1)

    shape = _TOKEN.sub(placeholder, text)
    variants = _parse_shape(shape) if len(shape) <= LONGEST_SHAPE else None
    if not variants:
        raise _unreadable(
            f"{text[:40]!r} is not an HGVS change such as 976-15G>A, 12_14del or 12_13insAT."
        )
    if len(variants) > 1:
        raise _unsupported("The name holds several changes; give each alone, or as one delins.")
    (variant,) = variants
    if (kind := variant.get("type")) not in _KINDS:
        raise _unsupported("Only substitutions, del, dup, ins, delins and inv are understood.")
    fill = _Values(values)
    stated, inserted = variant.get("deleted"), variant.get("inserted", [])
    if kind in ("duplication", "inversion"):
        stated, inserted = inserted, []
    if kind == "substitution" and not stated:
        raise _unreadable("A substitution needs the reference base in front of the >.")
    return kind, fill.span(variant["location"]), fill.stated(stated), tuple(fill.pieces(inserted))


@lru_cache(maxsize=4096)
def _parse_shape(shape: str) -> list[dict[str, Any]] | None:
    """Mutalyzer takes 6 ms for a name, but a list of any length has only a few dozen shapes.

    In a shape, the k-th value of the name stands as the number k or as k letters.
    """
    from mutalyzer_hgvs_parser import to_model  # slow to import

    try:
        return to_model(f"X:c.{shape}")["variants"]
    except Exception:  # its own errors share no class, and ambiguous text raises a plain one
        return None


class _Values:
    """Puts a name's numbers and bases back into the parts of its shape."""

    def __init__(self, values: list[str]) -> None:
        self._values = values

    def span(self, location: dict[str, Any]) -> Span:
        if location.get("uncertain"):
            raise _inexact()
        return Span(*(self._point(location.get(end, location)) for end in ("start", "end")))

    def stated(self, parts: list[dict[str, Any]] | None) -> str | int | None:
        if not parts:
            return None
        if len(parts) == 1 and parts[0].keys() == {"length"}:
            return self._number(parts[0]["length"])
        pieces = list(self.pieces(parts))
        if not all(isinstance(piece, str) for piece in pieces):
            raise _unreadable("Only bases, or their number, may follow del, dup or inv.")
        return "".join(map(str, pieces))

    def pieces(self, parts: list[dict[str, Any]]) -> Iterator[str | Span]:
        for part in parts:
            if "sequence" in part and not part.get("inverted"):
                if part["sequence"].strip("A"):
                    raise _unreadable("Bases must be A, C, G, T or N.")
                bases = self._values[len(part["sequence"])]
                times = self._number(part["repeat_number"]) if "repeat_number" in part else 1
                if len(bases) * times > LONGEST_EDIT:
                    raise too_long()
                yield bases * times
            elif part.keys() == {"location", "source"} and part["source"] == "reference":
                yield self.span(part["location"])
            else:
                raise _unsupported("The name does not spell out the inserted bases; add them.")

    def _point(self, point: dict[str, Any]) -> Point:
        side = point.get("outside_cds")
        position = self._number(point, "position")
        offset = self._number(point["offset"]) if "offset" in point else 0
        if not position or ("offset" in point and not offset):
            raise _unreadable("HGVS has no position 0.")
        return Point(-position if side == "upstream" else position, offset, side == "downstream")

    def _number(self, part: dict[str, Any], key: str = "value") -> int:
        if part.get("uncertain") or not isinstance(index := part.get(key), int):
            raise _inexact()
        return int(self._values[abs(index)]) * (1 if index > 0 else -1)


def too_long() -> UnplacedError:
    return UnplacedError("too_long", f"The change spans over {LONGEST_EDIT:,} bases.")


def _unreadable(reason: str) -> UnplacedError:
    return UnplacedError("unreadable_name", reason)


def _unsupported(reason: str) -> UnplacedError:
    return UnplacedError("unsupported_change", reason)


def _inexact() -> UnplacedError:
    return _unsupported("The name leaves a position or a length open; give the exact one.")
