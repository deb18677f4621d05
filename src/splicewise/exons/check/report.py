"""One HTML page on what `check` kept and dropped, and why. It needs no script and no network."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from splicewise.exons.boundaries import AC, AG, AT, GC, GT
from splicewise.exons.check.corrections import Corrections
from splicewise.exons.check.decisions import RULINGS
from splicewise.exons.check.outputs import as_lines
from splicewise.exons.check.run import Checked
from splicewise.exons.check.support import CLASSES
from splicewise.exons.check.tables import donors_and_acceptors, feature_classes, table
from splicewise.exons.judges import FALSE, VERDICTS
from splicewise.formats.columns import Columns, take

_LISTED = 500  # rows of a table
_FATES = ("kept", "dropped", "kept, undecided")  # in the order of `VERDICTS`
_LENGTHS = (0, 50, 100, 1_000, 10_000, 100_000, 1_000_000)
_READS = (0, 1, 2, 3, 5, 10, 100, 1_000)
_INTRONS = (0, 1, 2, 5, 10, 20)
_SHOWN = (
    *("feature", "gene", "contig", "start", "end", "strand", "probability", "rule", "motif"),
    *("reads", "weakest", "weakest_site", "alternative"),
)


def write_report(
    stream: BinaryIO, checked: Checked, genome: str, corrections: Corrections | None
) -> None:
    claims, verdict = checked.claims, checked.features.verdict
    total, dropped = len(verdict), np.flatnonzero(verdict == FALSE)
    counts = np.bincount(checked.features.ruling, minlength=len(RULINGS))
    reasons = [
        (_FATES[each.verdict], each.rule, f"{count:,}", each.reason)
        for each, count in zip(RULINGS, counts, strict=True)
        if count
    ]
    parts = [_table(("Fate", "Rule", f"{claims.kind.title()}s", "Reason"), reasons)]
    parts.append(f"<div class=plots>{''.join(_plots(checked))}</div>")
    if len(dropped):
        columns = table(checked, "intron" if claims.kind == "junction" else "transcript")
        order = np.argsort(checked.features.probability[dropped], kind="stable")
        shown = {name: columns[name] for name in _SHOWN if name in columns}
        parts.append(
            _listing(f"Dropped {claims.kind}s, the least likely first", shown, dropped[order])
        )
    if corrections:
        moves = corrections.columns(checked)
        parts.append(_listing("Corrections", moves, np.arange(len(corrections.rows))))
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    text = page.substitute(
        title=escape(claims.source),
        lead=f"{len(dropped):,} of {total:,} {claims.kind}s are false.",
        method=escape(f"Judged on {genome} by {checked.model}."),
        warning=f"<p class=warning>{escape(checked.misfit)}.</p>" if checked.misfit else "",
        body="\n".join(parts),
    )
    stream.write(text.encode(errors="replace"))


def _plots(checked: Checked) -> Iterable[str]:
    claims, features, spans = checked.claims, checked.features.verdict, checked.spans.verdict
    kind = f"{claims.kind.title()}s"
    if checked.known:
        classes = [*(name.replace("_", " ") for name in CLASSES), "no intron"]
        yield _bars(f"{kind} by class", classes, feature_classes(checked), features)
    if claims.kind == "transcript":
        introns = np.bincount(claims.spans.transcript[claims.is_intron], minlength=len(features))
        yield _histogram("Transcripts by their number of introns", _INTRONS, introns, features)
    length = claims.spans.end - claims.spans.start
    if claims.kind == "exon":
        yield _histogram("Exons by length (nt)", _LENGTHS, length, spans)
        return
    rows, kind = claims.is_intron, "Introns" if claims.kind == "transcript" else kind
    donor, acceptor = (checked.verdicts.motif[each] for each in donors_and_acceptors(checked))
    pairs = [(donor == one) & (acceptor == two) for one, two in ((GT, AG), (GC, AG), (AT, AC))]
    motif = np.select(pairs, range(3), 3)
    yield _bars(f"{kind} by motif", ("GT-AG", "GC-AG", "AT-AC", "other"), motif[rows], spans[rows])
    yield _histogram(f"{kind} by length (nt)", _LENGTHS, length[rows], spans[rows])
    if not np.isnan(claims.support.reads).any() and len(spans):
        yield _histogram(f"{kind} by reads", _READS, claims.support.reads, spans)


def _histogram(title: str, edges: Sequence[int], values: NDArray, verdict: NDArray) -> str:
    names = [f"{a:,}" if b == a + 1 else f"{a:,} to {b - 1:,}" for a, b in pairwise(edges)]
    bins = np.searchsorted(edges, values, "right") - 1
    return _bars(title, [*names, f"{edges[-1]:,} or more"], bins, verdict)


def _bars(title: str, names: Sequence[str], group: NDArray, verdict: NDArray) -> str:
    """A bar for each group that has members, divided by verdict."""
    cells = group.astype(np.int64) * len(VERDICTS) + verdict
    counts = np.bincount(cells, minlength=len(names) * len(VERDICTS)).reshape(len(names), -1)
    rows = []
    for name, row in zip(names, counts, strict=True):
        if total := row.sum():
            bar = "".join(
                f'<i class={style} style="width:{count / total:.2%}" title="{count:,} {style}"></i>'
                for style, count in zip(VERDICTS, row, strict=True)
                if count
            )
            rows.append(f"<tr><th>{name}<td class=bar>{bar}<td>{row[FALSE]:,} of {total:,} false")
    return f"<figure><figcaption>{title}</figcaption><table>{''.join(rows)}</table></figure>"


def _listing(title: str, columns: Columns, rows: NDArray) -> str:
    lines = as_lines({name: take(column, rows[:_LISTED]) for name, column in columns.items()})
    header, *cells = (line.split("\t") for line in lines)
    cut = f"<p>These are the first {_LISTED} of {len(rows):,}.</p>" * (len(rows) > _LISTED)
    return f"<h2>{title}</h2>{cut}{_table(header, cells)}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{escape(name)}" for name in header)
    body = "\n".join("<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) for row in rows)
    return f"<div class=rows><table><thead><tr>{head}<tbody>{body}</table></div>"
