from pathlib import Path

import pytest

from splicewise.formats.annotation import read_annotation
from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome

DEMO = Path(__file__).parents[2] / "resources/demo"


@pytest.fixture(scope="session")
def resources():
    return DEMO


@pytest.fixture(scope="session")
def excerpt():
    """The bundled pieces of chrX, and their transcripts."""
    return Genome(DEMO / "chrX_excerpt.fa.gz"), read_annotation(DEMO / "chrX_excerpt.bed.gz")


@pytest.fixture(scope="session")
def gene(excerpt):
    """The sequence and exons of a forward-strand gene with a dozen exons or so."""
    genome, annotation = excerpt
    for transcript in range(len(annotation.transcripts)):
        exons = annotation.exons[annotation.exons.transcript == transcript]
        contig = annotation.contigs[exons.contig[0]]
        if exons.strand[0] > 0 and 10 <= len(exons) <= 15 and genome.lengths[contig] < 30_000:
            spans = list(zip(exons.start.tolist(), exons.end.tolist(), strict=True))
            return decode(genome.fetch(contig)), spans
    raise LookupError("the excerpt has no such gene")
