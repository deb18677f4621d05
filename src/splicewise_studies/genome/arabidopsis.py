"""The TAIR10 genes that the shipped Arabidopsis model learns from."""

import numpy as np
import pandas as pd

from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES
from splicewise.genome.sequence import Genome
from splicewise.training.examples import Examples, from_genome
from splicewise.training.genes import Gene, on_genome
from splicewise.training.overlap import link_groups

_COLUMNS = ["name", "flag", "contig", "strand", "start", "end", "exon_ends", "exon_starts"]


def arabidopsis_examples(chromosome: PathLike, table: PathLike) -> Examples:
    """The chromosome's genes in SMsplice's table, which has all isoforms' sites, counted from 1."""
    genes = []
    for row in pd.read_csv(table, sep="\t", names=_COLUMNS, na_filter=False).to_dict("records"):
        left, right = (np.array(row[name].split(",")[:-1], np.int64) for name in _COLUMNS[-2:])
        strand = 1 if row["strand"] == "+" else -1
        sites = dict(zip(SITES, (left, right - 1)[::strand], strict=True))
        genes.append(Gene(row["contig"], strand, row["start"] - 1, row["end"], sites))
    genome = Genome(chromosome)
    return link_groups(from_genome(genome, on_genome(genes, genome, str(table)), "TAIR10"))
