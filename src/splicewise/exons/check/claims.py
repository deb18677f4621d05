"""Read what a file claims to be spliced, and place it on a genome."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.exons.boundaries import Boundaries, infer_strands, motif_votes
from splicewise.formats.alignments import holds_alignments, read_introns
from splicewise.formats.annotation import Annotation, Intervals, Source, read_features
from splicewise.formats.annotation.junctions import (
    Support,
    bed_support,
    is_junction_bed,
    star_support,
)
from splicewise.formats.annotation.lines import Copy
from splicewise.formats.files import display_name
from splicewise.genome.contigs import match_contigs
from splicewise.genome.sequence import Genome

Kind = Literal["transcript", "exon", "junction"]
_SAMPLE = 2000  # rows of BED6 whose motifs tell exons from introns


@dataclass(frozen=True)
class Claims:
    """Features, which are kept or dropped whole, and their spans: introns and lone exons.

    The spans of a feature are together and in order, and span `i` has boundaries `2i` and `2i + 1`.
    """

    source: str
    kind: Kind
    annotation: Annotation | None  # alignments have none
    contigs: list[str]  # in the file's spelling
    names: list[str]  # of the features
    spans: Intervals
    support: Support
    boundaries: Boundaries

    @property
    def is_intron(self) -> NDArray[np.bool_]:
        return self.boundaries.opens[::2]


@contextmanager
def rereadable(source: Source) -> Iterator[Source]:
    """`source` in a form that can be read twice, which a pipe or open text cannot."""
    if isinstance(source, bytes):
        yield source
    elif not isinstance(source, str | PathLike):
        yield source.read().encode()
    elif str(source) != "-" and (Path(source).is_file() or not Path(source).exists()):
        yield source
    elif Path(source).is_dir():
        raise DataError(f"cannot read {source}: it is a folder")
    else:
        with TemporaryDirectory() as folder:
            copy = Copy(Path(folder, "features"), display_name(source))
            piped = nullcontext(sys.stdin.buffer) if str(source) == "-" else open(source, "rb")  # noqa: SIM115
            with piped as stream, open(copy, "wb") as target:
                shutil.copyfileobj(stream, target)
            yield copy


def read_claims(source: Source | Annotation, genome: Genome) -> Claims:
    """Read any file that `check` takes, from a `rereadable` source."""
    if isinstance(source, str | PathLike) and holds_alignments(source):
        return _from_alignments(source, genome)
    features = source if isinstance(source, Annotation) else read_features(source)
    contigs = _genome_names(features, genome)
    lone = features.exons[features.lone[features.exons.transcript]]
    spans = Intervals.join([features.introns, lone])
    order = np.argsort(spans.transcript, kind="stable")
    spans, is_intron = spans[order], order < len(features.introns)

    kind: Kind = "exon" if features.lone.all() else "transcript"
    if features.format == "star" or is_junction_bed(features):
        kind = "junction"
    elif kind == "exon" and features.format == "bed" and _are_introns(features, contigs, genome):
        kind, is_intron = "junction", ~is_intron
    support = Support.none(len(spans))
    if kind == "junction" and not isinstance(source, Annotation):
        support = (star_support if features.format == "star" else bed_support)(source, features)

    boundaries = Boundaries.of(contigs, spans, is_intron)
    wrapped = _across_origin(features, spans, boundaries, genome)
    boundaries = infer_strands(replace(boundaries, wrapped=wrapped), genome)
    names = features.transcripts
    return Claims(
        features.source, kind, features, features.contigs, names, spans, support, boundaries
    )


def _from_alignments(path: str | PathLike[str], genome: Genome) -> Claims:
    lengths, introns = read_introns(path)
    source, contigs = display_name(path), list(lengths)
    matches = match_contigs(contigs, genome.lengths, source, genome.name)
    contig, start, end, reads, overhang = (column.to_numpy() for column in introns)
    for name in (contigs[used] for used in np.unique(contig)):
        if name in matches and lengths[name] != (held := genome.lengths[matches[name]]):
            raise DataError(
                f"{name} has {lengths[name]:,} bases in {source}, but {held:,} in {genome.name}; "
                "give the genome that the reads were aligned to"
            )
    number = np.arange(len(introns))
    spans = Intervals(contig, start, end, np.zeros(len(number), np.int8), number, number)
    support = Support(reads.astype(float), overhang.astype(float), np.zeros(len(number), bool))
    boundaries = Boundaries.of([matches.get(name) for name in contigs], spans, number >= 0)
    beyond = end > np.array(list(lengths.values()))[contig]
    boundaries = infer_strands(replace(boundaries, wrapped=beyond.repeat(2)), genome)
    names = np.char.add("junction", (number + 1).astype(str)).tolist()
    return Claims(source, "junction", None, contigs, names, spans, support, boundaries)


def _genome_names(features: Annotation, genome: Genome) -> list[str | None]:
    if features.format != "mzef":
        matches = match_contigs(features.contigs, genome.lengths, features.source, genome.name)
        return [matches.get(name) for name in features.contigs]
    if len(genome.lengths) != 1:
        raise DataError(
            f"{features.source} is MZEF's output, which names no sequence, but {genome.name} "
            f"has {len(genome.lengths):,}; give the one sequence that MZEF read"
        )
    return [*genome.lengths]


def _lengths(contigs: list[str | None], genome: Genome) -> NDArray[np.float64]:
    return np.array([np.inf if name is None else genome.lengths[name] for name in contigs])


def _have_motifs(boundaries: Boundaries, genome: Genome) -> NDArray[np.bool_]:
    """For each span, whether both ends have their motif, on its strand if it has one."""
    inside = boundaries.junction <= _lengths(boundaries.contigs, genome)[boundaries.contig]
    votes = motif_votes(boundaries, boundaries.placed & inside, genome)
    plus, minus = (votes[:, ::2] > 0) & (votes[:, 1::2] > 0)
    strand = boundaries.strand[::2]
    return (plus & (strand >= 0)) | (minus & (strand <= 0))


def _are_introns(features: Annotation, contigs: list[str | None], genome: Genome) -> bool:
    """Whether the rows of a BED6 file have the motifs of introns rather than those of exons."""
    rows = features.exons[np.isfinite(_lengths(contigs, genome))[features.exons.contig]]
    rows = rows[:: len(rows) // _SAMPLE + 1]

    def share(is_intron: bool, left: int = 0, right: int = 0) -> float:
        moved = replace(rows, start=(rows.start + left).clip(0), end=rows.end + right)
        boundaries = Boundaries.of(contigs, moved, np.full(len(rows), is_intron))
        return float(_have_motifs(boundaries, genome).mean())

    # By chance, up to a tenth of exons begin with GT and end with AG.
    as_exons, as_introns = share(False), share(True)
    if max(as_exons, as_introns) < 0.25 and len(rows) >= 10:
        for left, right, cause in (
            (-1, 0, "whose starts count from 1; subtract 1 from column 2"),
            (0, -1, "whose ends are one too far, as from regtools annotate; lower column 3 by 1"),
            (1, -1, "with a base of exon at each end; raise column 2 and lower column 3 by 1"),
        ):
            if share(True, left, right) > 0.5:
                raise DataError(f"{features.source} holds introns {cause}")
    return as_introns >= 0.25 and as_introns > 2 * as_exons


def _across_origin(
    features: Annotation, spans: Intervals, boundaries: Boundaries, genome: Genome
) -> NDArray[np.bool_]:
    """The boundaries that a circular contig explains. Any others past the end are refused."""
    length = _lengths(boundaries.contigs, genome)[spans.contig]
    parts = features.exons if len(features.exons) else features.introns
    first = np.searchsorted(parts.transcript, spans.transcript)
    last = np.searchsorted(parts.transcript, spans.transcript, "right") - 1
    start, end = parts.start[first], parts.end[last]
    # GFF3 counts on past the end, so such a feature starts inside and ends in the second round.
    circles = (start < length) & (end <= 2 * length)
    if len(beyond := spans[(spans.end > length) & ~circles]):
        row = beyond.line.argmin()
        contig = boundaries.contigs[beyond.contig[row]] or ""
        raise DataError(
            f"{features.source}, line {beyond.line[row]}: the feature reaches {beyond.end[row]:,}, "
            f"but {contig} has {genome.lengths[contig]:,} bases in {genome.name}; use files of "
            "the same assembly"
        )
    # Other files cut it at the origin, which leaves a gap that is no intron around the far side.
    cut = np.flatnonzero((start == 0) & (end == length) & (spans.end - spans.start > length / 2))
    gaps = Boundaries.of(boundaries.contigs, spans[cut], boundaries.opens[2 * cut])
    unspliced = ~_have_motifs(gaps, genome)
    wrapped = spans.end > length
    wrapped[cut[unspliced & gaps.opens[::2]]] = True
    return wrapped.repeat(2)
