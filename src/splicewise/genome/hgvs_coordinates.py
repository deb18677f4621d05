"""Where on its contig the base with an HGVS number lies.

Mutalyzer's crossmapper does such sums too, but it cannot be imported without `pkg_resources`,
which setuptools has dropped, and it accepts an intronic offset from any base.
"""

import numpy as np

from splicewise.genome.hgvs_grammar import Point, UnplacedError
from splicewise.genome.transcript import Transcript


def genome_base(point: Point) -> int:
    """The index, from 0, of a g. position."""
    if point.offset or point.after_end or point.position < 0:
        raise UnplacedError("unreadable_name", f"A g. position is a plain number, not {point}.")
    return point.position - 1


def transcript_base(transcript: Transcript, system: str, point: Point) -> int:
    """The index in the contig, from 0, of a c. or n. position.

    The numbers with - and * run on past the transcript's ends, as those of promoter variants do.

    >>> t = Transcript("T", 1, "G", "G", "1", -1, np.array([[10, 20], [30, 40]]), cds=(15, 34))
    >>> [transcript_base(t, "c", p) for p in (Point(-1), Point(4, 2), Point(1, after_end=True))]
    [34, 28, 14]
    """
    # Mirroring the reverse strand leaves only one direction to think about.
    reverse = transcript.strand < 0
    exons = -transcript.exons[::-1, ::-1] if reverse else transcript.exons
    ends = np.diff(exons).ravel().cumsum()  # of the exons, in the RNA
    first, last = 0, int(ends[-1])
    if system == "c":
        if transcript.cds is None:
            raise UnplacedError(
                "no_coding_sequence",
                f"The annotation gives {transcript.name} no CDS, so it has only n. positions.",
            )
        start = -transcript.cds[1] if reverse else transcript.cds[0]
        first = int(np.diff(exons.clip(None, start)).sum())
        last = first + transcript.cds_length
    if point.after_end:
        at = last + point.position - 1
    elif point.position <= last - first:
        at = first + point.position - (point.position > 0)
    else:
        raise UnplacedError(
            "outside_transcript",
            f"{transcript.name} has no {system}.{point.position}; "
            f"its last position without a * is {system}.{last - first}.",
        )
    exon = min(int(np.searchsorted(ends, at, "right")), len(ends) - 1)
    base = int(exons[exon, 1] - ends[exon]) + at
    if point.offset:
        _check_offset(exons, exon, base, point, f"{system}.", transcript.name)
    return -(base + point.offset) - 1 if reverse else base + point.offset


def _check_offset(
    exons: np.ndarray, exon: int, base: int, point: Point, system: str, name: str
) -> None:
    after = point.offset > 0
    intron = exon if after else exon - 1
    edge = exons[exon, 1] - 1 if after else exons[exon, 0]
    if base != edge or not 0 <= intron < len(exons) - 1:
        raise UnplacedError(
            "not_exon_boundary",
            f"No intron of {name} {'follows' if after else 'precedes'} "
            f"{system}{point._replace(offset=0)}, so there is no {system}{point}.",
        )
    if abs(point.offset) > (length := exons[intron + 1, 0] - exons[intron, 1]):
        raise UnplacedError(
            "outside_intron",
            f"Intron {intron + 1} of {name} has {length:,} bases, so there is no {system}{point}.",
        )
