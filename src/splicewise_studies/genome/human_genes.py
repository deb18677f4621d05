"""The GRCh38 genes that the shipped human models learn from."""

import hashlib
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from splicewise.errors import DataError
from splicewise.formats.dna import LETTERS, Bases, N
from splicewise.formats.files import PathLike
from splicewise.genome.sequence import Genome
from splicewise.training.examples import Examples, from_genome
from splicewise.training.genes import read_site_table
from splicewise.training.overlap import link_groups, without_test_sites


class Stretches(Genome):
    """Chromosomes with N outside the listed stretches, so that every copy gives the same data."""

    def __init__(self, chromosomes: Mapping[str, PathLike], regions: PathLike) -> None:
        listed = pd.read_csv(regions, sep="\t", names=["contig", "start", "end", "md5"])
        self.name, self.lengths = "GRCh38", {}
        self._held: dict[str, list[tuple[int, Bases]]] = {}
        for contig, path in chromosomes.items():
            whole = Genome(path)
            ((name, self.lengths[contig]),) = whole.lengths.items()
            for _, start, end, digest in listed[listed["contig"] == contig].itertuples(index=False):
                bases = whole.fetch(name, start, end)
                if hashlib.md5(LETTERS[bases].data, usedforsecurity=False).hexdigest() != digest:
                    raise DataError(f"{path} differs from GRCh38 in {contig}:{start + 1}-{end}")
                self._held.setdefault(contig, []).append((start, bases))

    def fetch(self, contig: str, start: int = 0, end: int | None = None) -> Bases:
        length = self.lengths[contig]
        start, end = max(start, 0), length if end is None else min(end, length)
        fetched = np.full(end - start, N, np.uint8)
        for at, bases in self._held[contig]:
            low, high = max(start, at), min(end, at + len(bases))
            if low < high:
                fetched[low - start : high - start] = bases[low - at : high - at]
        return fetched


def human_examples(
    chromosomes: Mapping[str, PathLike],
    sites: PathLike,
    regions: PathLike,
    tests: Iterable[PathLike],
) -> Examples:
    """The genes, less those that share a site's central 40 bases with any test sequence."""
    genes = [gene for gene in read_site_table(sites) if gene.contig in chromosomes]
    examples = from_genome(Stretches(chromosomes, regions), genes, "GRCh38")
    genomes = map(Genome, tests)
    forbidden = (genome.fetch(contig) for genome in genomes for contig in genome.lengths)
    return link_groups(without_test_sites(examples, forbidden))
