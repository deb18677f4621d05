"""Floors just under what the shipped models score. Raise them with a better model."""

import pytest

from splicewise.genome.sequence import Genome
from splicewise.sites.models.registry import load_model
from splicewise.training.accuracy import model_accuracy
from splicewise.training.examples import from_genome
from splicewise.training.genes import annotated_genes, on_genome
from splicewise.training.train import annotated_examples

# Average precision for donors and acceptors in the bundled genes of chrX, which `deep` and
# `context` were not trained on. The short models were.
FLOORS = {
    "deep": (0.925, 0.913, 0.897, 0.885),  # in a scan, then by the part that judges edits
    "context": (0.915, 0.907, 0.856, 0.837),
    "maxent": (0.29, 0.22),
    "mdd": (0.256, 0.119),
    "mm1": (0.266, 0.205),
    "sae": (0.25, 0.107),
    "wmm": (0.244, 0.151),
}


@pytest.fixture(scope="module")
def genes(excerpt):
    return annotated_examples(excerpt[0], excerpt[2]).examples


@pytest.mark.parametrize("name", FLOORS)
def test_accuracy_has_not_dropped(genes, name):
    model = load_model(name)
    parts = (model, model.for_edits())[: len(FLOORS[name]) // 2]
    results = [model_accuracy(part, genes) for part in parts]
    found = [kind.average_precision for result in results for kind in result.values()]
    assert all(value >= floor for value, floor in zip(found, FLOORS[name], strict=True)), found


def test_arabidopsis_knows_its_other_chromosomes(samples):
    genome = Genome(samples / "arabidopsis.fa.gz")
    genes = on_genome(annotated_genes(samples / "arabidopsis.gff3.gz"), genome, "the sample")
    unseen = [g for g in genes if g.contig[-1] in "1234" and g.start < genome.lengths[g.contig]]
    result = model_accuracy(load_model("arabidopsis"), from_genome(genome, unseen))
    assert min(kind.average_precision for kind in result.values()) >= 0.95
