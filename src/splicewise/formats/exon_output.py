"""Predicted exons as a table, BED6 or GFF3."""

from typing import BinaryIO, Literal, cast

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.columns import Column, Columns, tabbed, write_rows, write_table
from splicewise.formats.rows import Fixed

ExonFormat = Literal["tsv", "bed", "gff3"]


def write_exons(stream: BinaryIO, columns: Columns, format: ExonFormat) -> None:
    if format == "tsv":
        write_table(stream, columns)
        return
    contig, probability = columns["contig"], cast(Fixed, columns["probability"])
    start, end, strand = cast(NDArray, columns["start"]), columns["end"], columns["strand"]
    number = np.arange(len(start)) + 1
    parts: list[Column | bytes]
    if format == "bed":
        name: list[Column | bytes] = [b"\texon", number, b":", columns["verdict"], b"\t"]
        score = Fixed(1000 * probability.values, 0)
        parts = [*tabbed([contig, start, end]), *name, *tabbed([score, strand])]
    else:
        stream.write(b"##gff-version 3\n")
        # Names go unescaped, as in `scan`, so that bedtools finds them in the FASTA file.
        fields = contig, b"splicewise\texon", start + 1, end, probability, strand, b".\tID=exon"
        parts = [*tabbed(fields), number]
        for key in ("verdict", "acceptor_verdict", "donor_verdict", "phase"):
            parts += [f";{key}=".encode(), columns[key]]
    write_rows(stream, [*parts, b"\n"])
