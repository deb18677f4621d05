from pathlib import Path

import pytest

from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome

DEMO = Path(__file__).parents[2] / "resources/demo"


@pytest.fixture(scope="session")
def excerpt():
    """The bundled genes of chrX: FASTA, BED12 and site table."""
    return [DEMO / f"chrX_excerpt{end}" for end in (".fa.gz", ".bed.gz", "_sites.tsv.gz")]


@pytest.fixture(scope="session")
def gene(excerpt):
    """30 kb of a real gene."""
    genome = Genome(excerpt[0])
    return decode(genome.fetch(next(iter(genome.lengths)), 5_000, 35_000))
