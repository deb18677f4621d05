"""Genes as training sees them: a span, a strand, and the sites of all isoforms."""

import csv
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.files import PathLike, open_text
from splicewise.genome.contigs import match_contigs
from splicewise.genome.motifs import Junctions, Site
from splicewise.genome.sequence import Genome

if TYPE_CHECKING:
    from splicewise.formats.annotation import Annotation


class Gene(NamedTuple):
    """Coordinates are junctions of the forward strand. `strand` is 1 or -1."""

    contig: str
    strand: int
    start: int
    end: int
    sites: dict[Site, Junctions]


def read_site_table(path: PathLike) -> list[Gene]:
    """Read a table with the columns `contig strand start end donors acceptors`."""
    with open_text(path) as stream:
        table = csv.DictReader(stream, delimiter="\t", restval="")
        try:
            return [
                Gene(
                    row["contig"],
                    {"+": 1, "-": -1}[row["strand"]],
                    int(row["start"]),
                    int(row["end"]),
                    {"donor": _numbers(row["donors"]), "acceptor": _numbers(row["acceptors"])},
                )
                for row in table
            ]
        except (KeyError, ValueError) as error:
            raise DataError(
                f"{path}, line {table.line_num}: expected the tab-separated columns contig, "
                f"strand, start, end, donors and acceptors ({error!r})"
            ) from error


def _numbers(cell: str) -> Junctions:
    return np.array([int(number) for number in cell.split(",") if number], np.int64)


def annotated_genes(annotation: "Annotation") -> list[Gene]:
    """The transcripts that have a strand, with those that overlap merged."""
    exons, introns = annotation.exons, annotation.introns
    first = np.flatnonzero(np.diff(exons.transcript, prepend=-1))
    last = np.flatnonzero(np.diff(exons.transcript, append=-1))
    lows, highs = (
        np.searchsorted(introns.transcript, exons.transcript[first], side)
        for side in ("left", "right")
    )
    transcripts = []
    for head, tail, low, high in zip(first, last, lows, highs, strict=True):
        if strand := int(exons.strand[head]):
            donors, acceptors = (introns.start[low:high], introns.end[low:high])[::strand]
            transcripts.append(
                Gene(
                    annotation.contigs[exons.contig[head]],
                    strand,
                    int(exons.start[head]),
                    int(exons.end[tail]),
                    {"donor": donors, "acceptor": acceptors},
                )
            )
    return merge_overlapping(transcripts)


def on_genome(genes: list[Gene], genome: Genome, source: str) -> list[Gene]:
    """The genes whose contig the genome has, under the genome's name for it."""
    contigs = dict.fromkeys(gene.contig for gene in genes)
    names = match_contigs(contigs, genome.lengths, source, genome.name)
    return [gene._replace(contig=names[gene.contig]) for gene in genes if gene.contig in names]


def overlapping_runs(genes: Iterable[Gene]) -> list[list[Gene]]:
    """Sets of genes that overlap one another on either strand, in order of position."""
    runs: list[list[Gene]] = []
    end = 0
    for gene in sorted(genes, key=lambda gene: (gene.contig, gene.start)):
        if not runs or gene.contig != runs[-1][0].contig or gene.start >= end:
            runs.append([])
            end = gene.end
        runs[-1].append(gene)
        end = max(end, gene.end)
    return runs


def merge_overlapping(genes: list[Gene]) -> list[Gene]:
    """Join genes that overlap on one strand, so that no site of one is false in the other."""
    return [
        run[0]._replace(
            end=max(gene.end for gene in run),
            sites={
                site: np.unique(np.concatenate([gene.sites[site] for gene in run]))
                for site in run[0].sites
            },
        )
        for strand in (1, -1)
        for run in overlapping_runs(gene for gene in genes if gene.strand == strand)
    ]
