"""Reads VCF and BCF as a stream of chunks, keeping each record's text as it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.errors import DataError
from splicewise.formats.files import PathLike, display_name, open_input
from splicewise.formats.rows import Spans

COLUMNS = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO = range(8)
CHUNK_BYTES = 1 << 20
MAX_LINE_BYTES = 1 << 28
_TOO_FEW_COLUMNS, _BAD_POSITION, _EMPTY_FIELD = 1, 2, 3


@dataclass(frozen=True)
class Records:
    """Whole lines of a VCF. Positions count from 1, as in the file."""

    text: NDArray[np.uint8]
    # For each record, where its eight fixed columns start, where a ninth would, and its newline.
    edges: NDArray[np.int64]
    position: NDArray[np.int64]
    contig: NDArray[np.int64]  # index into `contigs`
    contigs: list[str]
    # For each ALT allele. A record whose ALT is "." has that as its one allele.
    record: NDArray[np.int64]
    alt_start: NDArray[np.int64]
    alt_end: NDArray[np.int64]

    def column(self, column: int, records: NDArray | slice | int = slice(None)) -> Spans:
        return Spans(self.text, self.edges[records, column], self.edges[records, column + 1] - 1)

    def alts(self, alleles: NDArray | slice = slice(None)) -> Spans:
        return Spans(self.text, self.alt_start[alleles], self.alt_end[alleles])


class Vcf(NamedTuple):
    name: str
    header: list[bytes]  # lines without their ends; the last is #CHROM
    chunks: Iterator[Records]

    def declared_contigs(self) -> list[str]:
        found = re.findall(rb"(?m)^##contig=<(?:.*,)?ID=([^,>]+)", b"\n".join(self.header))
        return [name.decode(errors="replace") for name in found]


@contextmanager
def open_vcf(path: PathLike) -> Iterator[Vcf]:
    """Open a plain or compressed VCF or a BCF, from a path or `-`. No index is needed."""
    name = display_name(path)
    with open_input(path) as stream:
        if stream.peek(3).startswith(b"BCF"):  # type: ignore[attr-defined]
            from splicewise.formats.bcf import bcf_as_text

            with bcf_as_text(stream, name) as text:
                yield read_vcf(text, name)
        else:
            yield read_vcf(stream, name)


def read_vcf(stream: BinaryIO, name: str) -> Vcf:
    r"""Read the header now, and the records on demand.

    >>> from io import BytesIO
    >>> text = "#CHROM POS ID REF ALT QUAL FILTER INFO\n2 15 . A C,T . . .\n".replace(" ", "\t")
    >>> (records,) = read_vcf(BytesIO(text.encode()), "example").chunks
    >>> records.contigs, records.position, records.record
    (['2'], array([15]), array([0, 0]))
    """
    header: list[bytes] = []
    number = 0
    while line := _rest_of_line(stream, name):
        number += 1
        line = line.rstrip(b"\r\n")
        if b"\r" in line:
            raise DataError(f"{name}, line {number}: lines end in CR; VCF needs LF or CRLF")
        if line.startswith(b"#CHROM"):
            if tuple(line.decode(errors="replace").rstrip().split("\t")[:8]) != COLUMNS:
                expected = f"the columns {' '.join(COLUMNS)}, separated by tabs"
                raise _fault(name, number, line, expected)
            line = line.rstrip()
            return Vcf(name, [*header, line], _chunks(stream, name, number, line.count(b"\t")))
        if line.startswith(b"##"):
            header.append(line)
        elif line.strip():
            hint = "; this looks like FASTA, which goes after --genome" * line.startswith(b">")
            raise _fault(name, number, line, f"a VCF header: ## lines, then #CHROM{hint}")
    raise DataError(f"{name} {'has no #CHROM line' if header else 'is empty'}; expected a VCF")


def _fault(name: str, number: int, line: bytes, expected: str) -> DataError:
    found = line[:60].decode(errors="replace")
    return DataError(f"{name}, line {number}: found {found!r}; expected {expected}")


def _rest_of_line(stream: BinaryIO, name: str) -> bytes:
    line = stream.readline(MAX_LINE_BYTES)
    if len(line) == MAX_LINE_BYTES:
        raise DataError(f"{name} has a line of over {MAX_LINE_BYTES >> 20} MB; is it a VCF?")
    return line


def _chunks(stream: BinaryIO, name: str, lines_read: int, tabs: int) -> Iterator[Records]:
    while block := stream.read(CHUNK_BYTES):
        block += _rest_of_line(stream, name)
        if not block.endswith(b"\n"):
            last = block.rpartition(b"\n")[2]
            if last.strip() and last.count(b"\t") < tabs:
                number = lines_read + block.count(b"\n") + 1
                raise _fault(name, number, last, _expectation(_TOO_FEW_COLUMNS, last, tabs + 1))
            block += b"\n"
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n")
        if b" " in block:
            block = re.sub(rb" (?<!  ) *\n", b"\n", block)  # spaces at the ends of lines
        text = np.frombuffer(block, np.uint8)
        line_ends = np.flatnonzero(text == ord("\n"))
        edges, position, hashes, fault, line = _split(text, line_ends)
        if fault:
            found = block.split(b"\n")[line]
            raise _fault(name, lines_read + line + 1, found, _expectation(fault, found))
        lines_read += len(line_ends)
        if len(edges):
            _, first, contig = np.unique(hashes, return_index=True, return_inverse=True)
            names = [block[a : b - 1].decode(errors="replace") for a, b in edges[first, :2]]
            alleles = _split_alts(text, edges)
            yield Records(text, edges, position, contig, [n.strip() for n in names], *alleles)


def _expectation(fault: int, line: bytes, needed: int = len(COLUMNS)) -> str:
    if line.startswith(b"#"):
        return "a record, as the header has ended; join VCF files with `bcftools concat`"
    if fault == _BAD_POSITION:
        return "a whole number for POS, in digits alone"
    if fault == _EMPTY_FIELD:
        return "text in each of the first five columns, with . for a missing value"
    if re.match(rb"\S+ +\d+ ", line):
        return "tabs between the columns, not spaces"
    columns = line.count(b"\t") + 1
    return f"{needed} columns, not {columns}; is the file cut short?"


@kernel
def _split(text: NDArray, line_ends: NDArray) -> tuple[NDArray, NDArray, NDArray, int, int]:
    """Each record's edges, position and contig hash; then a fault, if any, and its line."""
    edges = np.empty((len(line_ends), 10), np.int64)
    positions = np.empty(len(line_ends), np.int64)
    hashes = np.empty(len(line_ends), np.uint64)
    count = fault = line = 0
    for line in range(len(line_ends)):
        start, end = line_ends[line - 1] + 1 if line else 0, line_ends[line]
        at = start
        while at < end and text[at] <= 32:
            at += 1
        if at == end:
            continue
        edge, column = edges[count], 0
        edge[0], edge[8], edge[9] = start, end + 1, end
        for at in range(start, end):
            if text[at] == 9:
                column += 1
                edge[column] = at + 1
                if column == 8:
                    break
        if column < 7:
            fault = _TOO_FEW_COLUMNS
            break
        position = 0
        for at in range(edge[POS], edge[POS + 1] - 1):
            if not 48 <= text[at] <= 57 or position > 10**11:
                fault = _BAD_POSITION
            position = position * 10 + text[at] - 48
        for column in range(ALT + 1):
            if edge[column + 1] == edge[column] + 1:
                fault = _EMPTY_FIELD
        if fault:
            break
        digest = np.uint64(0xCBF29CE484222325)  # FNV-1a
        for at in range(start, edge[1] - 1):
            digest = (digest ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
        positions[count], hashes[count] = position, digest
        count += 1
    return edges[:count], positions[:count], hashes[:count], fault, line


@kernel
def _split_alts(text: NDArray, edges: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    most = 0
    for edge in edges:
        most += edge[ALT + 1] - edge[ALT]
    found, count = np.empty((3, most), np.int64), 0
    for record in range(len(edges)):
        start = edges[record, ALT]
        for at in range(start, edges[record, ALT + 1]):
            if text[at] == 44 or text[at] == 9:  # a comma, or the tab that ends the column
                found[0, count], found[1, count], found[2, count] = record, start, at
                count, start = count + 1, at + 1
    return found[0, :count], found[1, :count], found[2, :count]
