import numpy as np
import pytest
import torch

from splicewise.genome.motifs import SITES
from splicewise.sites.models.registry import load_model
from splicewise.training.accuracy import model_accuracy
from splicewise.training.deep import gate
from splicewise.training.deep.coding import coding_table
from splicewise.training.deep.descent import descend
from splicewise.training.deep.network import Learner
from splicewise.training.deep.tiles import BORDER, LENGTH, SPAN, Tiles
from splicewise.training.fit import train_model
from splicewise.training.perceptron import seeded
from splicewise.training.train import annotated_examples


@pytest.fixture(scope="module")
def genes(excerpt):
    return annotated_examples(excerpt[0], excerpt[2], max_bases=2_000_000).examples


def start(genes):
    """An untrained network, and the tiles of a few genes, so that a pass is short."""
    few = genes.subset(np.cumsum(genes.lengths) < 150_000)
    return Learner(coding_table(genes), None), Tiles(few, load_model("deep").reader.gate)


def test_the_network_scores_as_it_did_while_it_learned(genes):
    with seeded(1):
        learner, tiles = start(genes)
        descend(learner, tiles, 3, seed=1)
        batch = tiles.batch(np.flatnonzero(tiles.real)[:6])
        expected = [odds.detach().numpy() for odds in learner(batch)]
    network, listed = learner.export(), np.ones(len(batch.keys), bool)
    column = (batch.keys >> 1) % LENGTH
    asked = np.flatnonzero((column >= BORDER) & (column < BORDER + SPAN))
    assert len(asked) > 50
    for rounds in (1, 2):
        found = network(batch.text, batch.keys, batch.gate_odds, listed, asked, rounds)
        np.testing.assert_allclose(found, expected[rounds][asked], atol=0.02)


def test_resuming_equals_not_stopping(genes, tmp_path):
    def fit(checkpoint, stop_at=None):
        taken = []

        def progress(step, steps):
            taken.append(step)
            if step == stop_at:
                raise InterruptedError

        with seeded(1):
            learner, tiles = start(genes)
            descend(learner, tiles, 10, 1, checkpoint, progress)
        return learner.state_dict(), taken

    with pytest.raises(InterruptedError):
        fit(tmp_path / "checkpoint", stop_at=8)
    resumed, taken = fit(tmp_path / "checkpoint")
    assert 1 < taken[0] <= 8
    torch.testing.assert_close(resumed, fit(None)[0], rtol=0, atol=0)


def test_a_short_training_beats_maximum_entropy(genes, monkeypatch, tmp_path):
    monkeypatch.setattr(gate, "STEPS", 150)
    training, test = genes.split(0.2, 1)
    train_model(training, "deep", steps=40).save(tmp_path / "deep.npz")
    ours, theirs = (model_accuracy(load_model(m), test) for m in (tmp_path / "deep.npz", "maxent"))
    for site in SITES:
        assert ours[site].average_precision > theirs[site].average_precision
