"""A row in words: the heading of its picture, and the card that a terminal shows."""

import textwrap
from decimal import Decimal

import polars as pl

from splicewise.variants.changes import EVENTS
from splicewise.variants.output import rounded
from splicewise.variants.scene import Answer
from splicewise.variants.table import ANSWER, GIVEN

_LONGEST_ALLELE = 20


def printable(text: object) -> str:
    """On one line, and with nothing that a terminal or an SVG file would take for a command."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "\N{HORIZONTAL ELLIPSIS}"


def place(answer: Answer) -> str:
    """The allele on the genome, or the name as it was given if that leads to none."""
    if answer["position"] is None:
        return printable(answer["id"])
    ref, alt = (
        text if len(text) <= _LONGEST_ALLELE else f"[{len(text):,} bases]"
        for text in (answer["ref"] or "", answer["alt"] or "")
    )
    change = alt if alt.startswith("<") else f"{ref}>{alt}"
    return printable(f"{answer['contig']}:{answer['position']} {change}")


def title(answer: Answer) -> str:
    """As ClinVar writes it: NM_000548.5(TSC2):c.976-15G>A."""
    gene, transcript, name = answer["gene"], answer["transcript"], answer["hgvs"]
    if not transcript:
        return place(answer)
    owner = transcript if gene in (None, "", transcript) else f"{transcript}({gene})"
    return printable(f"{owner}:{name}" if name else f"{owner} {place(answer)}")


def subtitle(answer: Answer) -> list[str]:
    """What the title leaves out."""
    heading = title(answer)
    given = None if answer["id"] == "." else answer["id"]
    if given and answer["hgvs"] and given.endswith(answer["hgvs"]):
        given = None
    parts = (printable(part) for part in (given, place(answer), answer["location"]) if part)
    return [part for part in parts if part not in heading]


def verdict(answer: Answer) -> str:
    if answer["verdict"] is None:
        return f"Not scored ({answer['status']})"
    words = {"likely": "Likely to alter splicing", "unlikely": "Unlikely to alter splicing"}
    return f"{words.get(answer['verdict'], 'Uncertain')} (score {answer['score']:.3f})"


def cards(rows: pl.DataFrame, width: int) -> str:
    """A card for each row of the table, with the numbers that the table prints."""
    return "\n".join(_card(answer, width) for answer in rounded(rows).iter_rows(named=True))


def _card(answer: Answer, width: int) -> str:
    changed = answer["consequence"] not in (None, "none")
    facts = {name: answer[name] for name in ("consequence", "size_change", "frame", "nmd", "rna")}
    facts = facts if changed else {}
    for site in dict.fromkeys(event.partition("_")[0] for event in EVENTS):
        loss, gain = answer[f"{site}_loss"], answer[f"{site}_gain"]
        if loss is not None or gain is not None:
            facts[site] = f"loss {_cell(loss)}, gain {_cell(gain)}"
    facts["effect"] = answer["effect"]
    if answer["verdict"] and answer["status"] != "scored":
        facts["status"] = answer["status"]
    facts |= {name: value for name, value in answer.items() if name not in (*GIVEN, *ANSWER)}
    shown = {printable(name): _cell(v) for name, v in facts.items() if v not in (None, "")}
    margin = min(max(map(len, shown), default=0) + 2, width // 2)

    def wrap(text: str, indent: int = 0) -> str:
        return textwrap.fill(text, width, subsequent_indent=" " * indent, break_on_hyphens=False)

    paragraphs = [
        [wrap(title(answer)), wrap("; ".join(subtitle(answer)))],
        [verdict(answer), wrap(printable(answer["summary"] or ""))],
        [wrap(f"{name:{margin - 1}} {value}", margin) for name, value in shown.items()],
    ]
    return "\n".join(
        "".join(f"{line}\n" for line in lines if line) for lines in paragraphs if lines
    )


def _cell(value: str | int | Decimal | None) -> str:
    return "NA" if value is None else printable(value)
