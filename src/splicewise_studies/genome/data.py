"""The study's training and test examples."""

from pathlib import Path

from splicewise.formats.files import PathLike
from splicewise.genome.sequence import Genome
from splicewise.training.examples import Examples
from splicewise.training.overlap import link_groups, without_duplicates, without_test_sites
from splicewise.training.train import annotated_examples
from splicewise_studies.common.human import Files, public_examples

# More than any model's reach, so that a test gene scores as it does in a scan of its chromosome
TEST_FLANK = 20_000


def genes_to_test(genome: PathLike, annotation: PathLike, max_bases: int, seed: int) -> Examples:
    return annotated_examples(genome, annotation, "test", TEST_FLANK, max_bases, seed).examples


def study_examples(
    training: tuple[PathLike, PathLike],
    test: tuple[PathLike, PathLike] | None,
    public: Files,
    held_out: float,
    max_bases: int,
    seed: int,
) -> tuple[Examples, Examples]:
    """Training and test examples, each from a genome and its annotation.

    Without a test genome, the share `held_out` of the training genes is the test. Either way,
    no training site has its central 40 bases in the test sequence.
    """
    source = Path(training[0]).name.partition(".")[0]
    genes = annotated_examples(*training, source, max_bases=max_bases, seed=seed).examples
    if test:
        tested = genes_to_test(*test, max_bases, seed)
        genome = Genome(test[0])
        forbidden = map(genome.fetch, genome.lengths)
    else:
        genes, tested = link_groups(genes).split(held_out, seed)
    parts = [genes, *(public_examples(public) if public else [])]
    merged = without_duplicates(link_groups(Examples.join(parts)))
    return without_test_sites(merged, forbidden if test else [tested.bases]), tested
