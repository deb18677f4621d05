"""Breaking the reading frame of a real exon is no loss of splicing."""

from pathlib import Path

import numpy as np
import pandas as pd

from splicewise import Genome, score_variants
from splicewise.formats.annotation import read_annotation
from splicewise.formats.dna import decode

DEMO = Path(__file__).parents[2] / "resources/demo"


def test_a_frameshift_scores_like_a_deletion_that_keeps_the_frame():
    genome = Genome(DEMO / "chrX_excerpt.fa.gz")
    genes = read_annotation(DEMO / "chrX_excerpt.bed.gz")
    exons = genes.exons[np.abs(genes.exons.end - genes.exons.start - 150) < 100]
    places = [
        (genes.contigs[contig], middle)
        for contig, middle in zip(exons.contig, (exons.start + exons.end) // 2, strict=True)
    ]
    strong = {}
    for length in (1, 3):
        refs = [decode(genome.fetch(contig, at - 1, at + length)) for contig, at in places]
        table = pd.DataFrame(places, columns=["contig", "position"])
        table = table.assign(ref=refs, alt=[ref[0] for ref in refs])
        effects = score_variants(table, genome, genes)["effect"].dropna()
        assert len(effects) > 1000
        strong[length] = (effects <= -0.5).mean()
    assert strong[1] <= strong[3] < 0.02
