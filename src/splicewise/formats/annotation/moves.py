"""Write an annotation again, with some exon boundaries moved and every other line as it was."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

import numpy as np
import polars as pl

from splicewise.formats.annotation.features import Annotation
from splicewise.formats.annotation.genepred import genepred_fields
from splicewise.formats.annotation.gff import (
    FIELDS,
    feature_rows,
    gff3_parents,
    gff3_value,
    gtf_transcript,
    gtf_value,
    unescape,
)
from splicewise.formats.annotation.lines import TEXT, Source, read_blocks, split_fields
from splicewise.formats.annotation.pieces import with_roles

_PARENTS = re.compile(r"(?:(?<=^Parent=)|(?<=[; ]Parent=))[^;]+")


class Edit(NamedTuple):
    """The changes to one transcript."""

    moves: Mapping[int, int]  # from the old junction to the new
    phase: Callable[[int, int], int] | None  # of a coding piece, if the moves change the frames

    def moved(self, junction: int) -> int:
        return self.moves.get(junction, junction)


def write_moved(
    source: Source, features: Annotation, edits: Mapping[int, Edit], stream: BinaryIO
) -> None:
    """Copy `source`, from which `features` were read. `edits` has transcripts by their number."""
    changed = _gff_lines if features.format in ("gtf", "gff3") else _table_lines
    texts = dict(changed(source, features, edits)) if edits else {}
    schema = {"line": pl.UInt32, "new": pl.String}
    new = pl.DataFrame({"line": list(texts), "new": list(texts.values())}, schema)
    for block in read_blocks(source):
        block = block.join(new, on="line", how="left", maintain_order="left")
        stream.write(block.select((pl.coalesce("new", TEXT) + "\n").str.join()).item().encode())


def _number(text: str) -> int:
    return int(float(text))  # the reader has accepted it


def _numbers(text: str) -> list[int]:
    return [_number(each) for each in text.rstrip(", ").split(",")]


def _listed(numbers: list[int], like: str) -> str:
    return ",".join(map(str, numbers)) + "," * like.endswith(",")


def _table_lines(
    source: Source, features: Annotation, edits: Mapping[int, Edit]
) -> Iterator[tuple[int, str]]:
    """For BED and genePred, in which a line is a whole feature."""
    numbers = np.array(list(edits))
    lines = features.exons.line[np.searchsorted(features.exons.transcript, numbers)]
    owners = dict(zip(lines.tolist(), numbers.tolist(), strict=True))
    for block in read_blocks(source):
        chosen = block.filter(pl.col("line").is_in(list(owners)))
        chosen = chosen.with_columns(TEXT.str.strip_chars())
        for line, *cells in split_fields(chosen, [*map(str, range(17))]).iter_rows():
            row, edit = [cell for cell in cells if cell is not None], edits[owners[line]]
            if features.format == "genepred":
                _edit_genepred(row, edit)
            elif features.lone[owners[line]]:
                row[1:3] = (str(edit.moved(_number(cell))) for cell in row[1:3])
            else:
                _edit_blocks(row, edit)
            yield line, "\t".join(row)


def _edit_blocks(row: list[str], edit: Edit) -> None:
    origin, sizes, offsets = _number(row[1]), _numbers(row[10]), _numbers(row[11])
    starts = [edit.moved(origin + offset) for offset in offsets]
    ends = [edit.moved(origin + offset + size) for offset, size in zip(offsets, sizes, strict=True)]
    row[10] = _listed([end - start for start, end in zip(starts, ends, strict=True)], row[10])
    row[11] = _listed([start - origin for start in starts], row[11])


def _edit_genepred(row: list[str], edit: Edit) -> None:
    names = genepred_fields("\t".join(row)) or ()
    cells = dict(zip(names, row, strict=False))
    lists = {name: [*map(edit.moved, _numbers(cells[name]))] for name in ("starts", "ends")}
    if edit.phase and "frames" in cells:
        exons = zip(lists["starts"], lists["ends"], _numbers(cells["frames"]), strict=True)
        lists["frames"] = [old if old < 0 else -edit.phase(*span) % 3 for *span, old in exons]
    for name, numbers in lists.items():
        row[names.index(name)] = _listed(numbers, cells[name])


def _gff_lines(
    source: Source, features: Annotation, edits: Mapping[int, Edit]
) -> Iterator[tuple[int, str]]:
    """Every row of a transcript follows a move: its exons, CDS, UTRs and introns."""
    numbers = np.array(list(edits))
    first = features.exons[np.searchsorted(features.exons.transcript, numbers)]
    wanted = pl.DataFrame(
        {
            "contig": pl.Series(features.contigs).gather(first.contig),
            "name": pl.Series(features.transcripts).gather(numbers),
            "owner": pl.Series(features.genes).gather(features.gene[numbers]),
            "sign": first.strand,
            "alone": np.where(features.lone[numbers], first.line, 0),
            "number": numbers,
        }
    )
    transcripts = set(features.transcripts)
    for block in feature_rows(read_blocks(source), features.source):
        if features.format == "gtf":
            named = block.with_columns(gene=gtf_value("gene_id"))
            named = named.with_columns(name=gtf_transcript(pl.col("gene")))
        else:
            own = pl.coalesce(gff3_parents(), gff3_value("ID"), pl.format("line{}", "line"))
            named = block.with_columns(name=own.str.split(","), gene=None).explode("name")
            named = named.with_columns(unescape(named[each]) for each in ("contig", "name"))
        sign = pl.col("strand").replace_strict({"+": 1, "-": -1}, default=0)
        found = (
            named.join(wanted, on=["contig", "name"])
            .filter(pl.col("gene").is_null() | (pl.col("gene") == pl.col("owner")))
            .filter(
                sign == pl.col("sign"), (pl.col("alone") == 0) | (pl.col("alone") == pl.col("line"))
            )
            .group_by("line")
            .agg("name", "number")
        )
        for row in with_roles(block.join(found, on="line")).iter_rows(named=True):
            own_edits = {name: edits[n] for name, n in zip(row["name"], row["number"], strict=True)}
            if text := _edit_gff_row(row, own_edits, transcripts):
                yield row["line"], text


def _edit_gff_row(row: dict, edits: dict[str, Edit], transcripts: set[str]) -> str | None:
    """The row's new text. One that transcripts share is split if they no longer agree on it."""
    old = _number(row["start"]) - 1, _number(row["end"]), row["phase"]

    def edited(edit: Edit) -> tuple[int, int, str]:
        start, end = edit.moved(old[0]), edit.moved(old[1])
        reframed = row["role"] == "cds" and old[2] != "."
        return start, end, str(edit.phase(start, end)) if edit.phase and reframed else old[2]

    results = {name: edited(edit) for name, edit in edits.items()}
    if set(results.values()) == {old}:
        return None
    attributes, usual = row["attributes"] or "", next(iter(results.values()))
    parents = _PARENTS.search(attributes)
    groups: dict[tuple[int, int, str], list[str]] = {}
    for written in parents[0].split(",") if parents else [""]:
        name = unquote(written.strip())
        groups.setdefault(results.get(name, old if name in transcripts else usual), []).append(
            written
        )
    lines = []
    for copy, ((start, end, phase), names) in enumerate(groups.items()):
        text = attributes
        if parents and len(groups) > 1:
            text = attributes[: parents.start()] + ",".join(names) + attributes[parents.end() :]
            text = re.sub(r"(?:^|;)\s*ID=[^;]+", rf"\g<0>.{copy + 1}", text) if copy else text
        cells = row | {"start": str(start + 1), "end": str(end), "phase": phase, "attributes": text}
        lines.append("\t".join(cells[name] for name in FIELDS))
    return "\n".join(lines)
