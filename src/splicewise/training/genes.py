"""Genes as training sees them: a span, a strand, and the sites of all isoforms."""

import csv
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.files import PathLike, open_text
from splicewise.genome.contigs import match_contigs
from splicewise.genome.motifs import SITES, Junctions, Site
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts, read_transcripts

if TYPE_CHECKING:
    from splicewise.formats.annotation import Annotation

_NONE = np.empty(0, np.int64)


class Gene(NamedTuple):
    """Coordinates are junctions of the forward strand. `strand` is 1 or -1."""

    contig: str
    strand: int
    start: int
    end: int
    sites: dict[Site, Junctions]
    minor: Junctions = _NONE  # those of `sites` that the main transcript lacks
    uncertain: Junctions = _NONE  # of rarely included exons: neither real nor false
    families: frozenset[str] = frozenset()  # genes of a family are held out together


def family_of(symbol: str) -> frozenset[str]:
    """Paralogues are mostly named alike: ZNF12 and ZNF345, or CACNA1A and CACNG2.

    >>> family_of("ZNF12") == family_of("ZNF345") != family_of("TSC2")
    True
    """
    return frozenset(re.findall("^[A-Za-z]{1,4}", symbol))


def read_site_table(path: PathLike) -> list[Gene]:
    """Read a table with the columns `contig strand start end donors acceptors`.

    It may also have `main_donors`, `main_acceptors`, `uncertain` and `symbol`.
    """
    with open_text(path) as stream:
        table = csv.DictReader(stream, delimiter="\t", restval="")
        try:
            return [_listed_gene(row) for row in table]
        except (KeyError, ValueError) as error:
            raise DataError(
                f"{path}, line {table.line_num}: expected the tab-separated columns contig, "
                f"strand, start, end, donors and acceptors ({error!r})"
            ) from error


def _listed_gene(row: dict[str, str]) -> Gene:
    sites = {site: _numbers(row[f"{site}s"]) for site in SITES}
    main = _numbers(",".join(row.get(f"main_{site}s", "") for site in SITES))
    return Gene(
        row["contig"],
        {"+": 1, "-": -1}[row["strand"]],
        int(row["start"]),
        int(row["end"]),
        sites,
        np.setdiff1d(np.concatenate([*sites.values()]), main) if len(main) else _NONE,
        _numbers(row.get("uncertain", "")),
        family_of(row.get("symbol", "")),
    )


def _numbers(cell: str) -> Junctions:
    return np.array([int(number) for number in cell.split(",") if number], np.int64)


def annotated_genes(annotation: "PathLike | Annotation | Transcripts") -> list[Gene]:
    """The transcripts that have a strand, with those that overlap merged."""
    transcripts = read_transcripts(annotation)
    return merge_overlapping(
        [
            Gene(
                each.contig,
                each.strand,
                each.start,
                each.end,
                {"donor": each.donors, "acceptor": each.acceptors},
                _NONE if main else each.introns.ravel(),
            )
            for each, main in zip(transcripts, transcripts.main, strict=True)
            if each.strand
        ]
    )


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
        _merged(run)
        for strand in (1, -1)
        for run in overlapping_runs(gene for gene in genes if gene.strand == strand)
    ]


def _merged(run: list[Gene]) -> Gene:
    def union(arrays: Iterable[Junctions]) -> Junctions:
        return np.unique(np.concatenate(list(arrays)))

    sites = {site: union(gene.sites[site] for gene in run) for site in SITES}
    main = union(np.setdiff1d(union(gene.sites.values()), gene.minor) for gene in run)
    return run[0]._replace(
        end=max(gene.end for gene in run),
        sites=sites,
        minor=np.setdiff1d(union(sites.values()), main),
        uncertain=np.setdiff1d(union(gene.uncertain for gene in run), union(sites.values())),
        families=frozenset().union(*(gene.families for gene in run)),
    )
