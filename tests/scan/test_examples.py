import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.motifs import SITES, Window, cut_windows
from splicewise.genome.sequence import Genome
from splicewise.training.accuracy import Labelled, accuracy
from splicewise.training.examples import Examples, from_genome, from_windows
from splicewise.training.genes import Gene
from splicewise.training.overlap import link_groups, without_duplicates, without_test_sites
from splicewise.training.train import annotated_examples
from splicewise_studies.genome.data import study_examples


def centres(examples, junctions):
    return [decode(row) for row in cut_windows(examples.bases, junctions, Window(20, 20))]


def donor_windows(sequences, real=True):
    rows = np.array([encode(sequence) for sequence in sequences])
    return from_windows(rows, rows.shape[1] // 2, "donor", real, np.arange(len(rows)), "windows")


def random_donors(count, flank, seed=1):
    rows = np.random.default_rng(seed).integers(0, 4, (count, 2 * flank), np.uint8)
    rows[:, flank : flank + 2] = encode("GT")
    return [decode(row) for row in rows]


def gene(strand, start, end, donors, acceptors):
    return Gene(
        "c", strand, start, end, dict(zip(SITES, map(np.array, (donors, acceptors)), strict=True))
    )


@pytest.fixture(scope="module")
def genes(excerpt):
    return annotated_examples(excerpt[0], excerpt[2]).examples


def test_genes_are_labelled_on_their_sense_strand():
    genome = Genome({"c": "GTAAAGTAAGTAAAGAACTAAACAAAAC"})
    examples = from_genome(
        genome,
        [gene(1, 3, 16, [5], [15]), gene(1, 7, 17, [9], [15]), gene(-1, 16, 25, [23], [17])],
        flank=3,
    )
    assert decode(examples.bases) == "GTAAAGTAAGTAAAGAACTA|GTTTTGTTTAGTTCT|"
    assert examples.true["donor"].tolist() == [5, 9, 26]
    assert examples.true["acceptor"].tolist() == [15, 32]
    assert examples.false["donor"].tolist() == [31]  # not the GTs of the flanks
    assert examples.groups.tolist() == [0, 0]


def test_split_keeps_groups_and_sites_whole(genes, tmp_path):
    training, held = genes.split(0.25, seed=3)
    assert not set(training.groups) & set(held.groups)
    assert len(held.true["donor"]) / len(genes.true["donor"]) == pytest.approx(0.25, abs=0.03)
    Examples.join([held, training]).save(tmp_path / "examples.npz")
    joined = Examples.load(tmp_path / "examples.npz")
    for site in SITES:
        assert sorted(centres(joined, joined.true[site])) == sorted(
            centres(genes, genes.true[site])
        )
        assert len(joined.false[site]) == len(genes.false[site])


def test_duplicates_keep_the_longest_context_and_share_groups():
    long = random_donors(3, 50)
    short = [long[0][20:80], *random_donors(1, 30, seed=2) * 2]
    examples = link_groups(Examples.join([donor_windows(short), donor_windows(long)]))
    assert examples.groups.tolist() == [0, 1, 1, 0, 2, 3]
    assert decode(without_duplicates(examples).bases).split("|") == [short[1], *long, ""]


@pytest.mark.parametrize("real", [True, False])
def test_sites_of_either_test_strand_are_removed(real):
    donors = random_donors(4, 30)
    other_strand = decode(reverse_complement(encode(donors[1][10:50])))
    almost = donors[2][11:50]
    test = encode(f"{donors[0][10:50]}NN{almost}NN{other_strand}")
    kept = without_test_sites(donor_windows(donors, real), [test])
    assert decode(kept.bases).split("|") == [*donors[2:], ""]


def test_study_trains_on_nothing_from_its_test(excerpt):
    training, test = study_examples((excerpt[0], excerpt[2]), None, {}, 0.25, 1_500_000, seed=1)
    text = decode(test.bases) + decode(reverse_complement(test.bases))
    forbidden = {text[at : at + 40] for at in range(len(text))}
    for labels in (training.true, training.false):
        assert len(labels["donor"]) > 200
        assert forbidden.isdisjoint(centres(training, labels["donor"]))


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 9)), max_size=40))
def test_average_precision_is_scikit_learns(rows):
    real, scores = map(np.array, zip((True, 5), (False, 5), *rows, strict=True))
    found = accuracy(Labelled(real, scores), 0).average_precision
    assert found == pytest.approx(average_precision_score(real, scores))
