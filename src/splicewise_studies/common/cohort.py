"""Cutting a VCF into runs of records, and joining their scores."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.files import PathLike, open_input, open_output
from splicewise.formats.vcf import Records, open_vcf
from splicewise.genome.contigs import ContigMatcher
from splicewise.genome.sequence import Genome

# Scoring refuses a file that does not fit the genome, so each piece must be a fair sample.
SMALLEST_PIECE = 20_000


def split_vcf(
    path: PathLike, genome: PathLike, pieces: Sequence[PathLike], smallest: int = SMALLEST_PIECE
) -> None:
    """Write the header and a run of the records to each piece, in their order.

    The runs have equal numbers of records on the genome's contigs, and at least `smallest`. A
    short file leaves the last pieces without records.
    """
    matcher = ContigMatcher(Genome(genome).lengths, str(path), str(genome))

    def placed(records: Records) -> NDArray[np.bool_]:
        return np.array([matcher.find(n) is not None for n in records.contigs])[records.contig]

    with open_vcf(path) as vcf:
        total = sum(int(placed(records).sum()) for records in vcf.chunks)
    used = min(max(total // smallest, 1), len(pieces))

    def runs(chunks: Iterator[Records]) -> Iterator[tuple[int, bytes]]:
        seen = 0
        for records in chunks:
            counts = seen + np.cumsum(placed(records))
            numbers, seen = np.maximum(counts - 1, 0) * used // max(total, 1), counts[-1]
            for number in np.unique(numbers).tolist():
                edges = records.edges[numbers == number]
                yield number, records.text[edges[0, 0] : edges[-1, -1] + 1].tobytes()

    with open_vcf(path) as vcf:
        groups = groupby(runs(vcf.chunks), itemgetter(0))
        for piece in pieces:
            with open_output(piece) as stream:
                stream.write(b"\n".join([*vcf.header, b""]))
                stream.writelines(text for _, text in next(groups, (0, ()))[1])


def join_scored(pieces: Sequence[PathLike], path: PathLike, format: str) -> None:
    """Join tables or VCFs under the header of the first."""
    with open_output(path) as whole:
        for number, piece in enumerate(pieces):
            with open_input(piece) as stream:
                if number:
                    next(dropwhile(lambda line: format == "vcf" and line[:2] == b"##", stream))
                shutil.copyfileobj(stream, whole)
