"""Cutting a VCF into runs of records, and joining their scores."""

import shutil
from collections.abc import Sequence
from itertools import dropwhile

import numpy as np

from splicewise.formats.files import PathLike, open_input, open_output
from splicewise.formats.vcf import open_vcf
from splicewise.formats.vcf_output import open_vcf_output


def split_vcf(path: PathLike, pieces: Sequence[PathLike]) -> None:
    """Write the header and an equal run of the records to each piece, in their order."""
    with open_vcf(path) as vcf:
        total = sum(len(records.position) for records in vcf.chunks)
    sizes = np.diff(np.linspace(0, total, len(pieces) + 1).astype(np.int64))
    with open_vcf(path) as vcf:
        edges = np.empty((0, 1), np.int64)  # of the records in hand that are still to write
        for piece, wanted in zip(pieces, sizes, strict=True):
            with open_output(piece) as stream:
                stream.write(b"\n".join([*vcf.header, b""]))
                while wanted:
                    if not len(edges):
                        records = next(vcf.chunks)
                        edges = records.edges
                    taken, edges = edges[:wanted], edges[wanted:]
                    stream.write(records.text[taken[0, 0] : taken[-1, -1] + 1].tobytes())
                    wanted -= len(taken)


def join_scored(pieces: Sequence[PathLike], path: PathLike, format: str) -> None:
    """Join tables or VCFs under the header of the first."""
    with open_vcf_output(path) as whole:
        for number, piece in enumerate(pieces):
            with open_input(piece) as stream:
                if number:
                    next(dropwhile(lambda line: format == "vcf" and line[:2] == b"##", stream))
                shutil.copyfileobj(stream, whole)
