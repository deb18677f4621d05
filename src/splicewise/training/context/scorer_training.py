"""Trains the word vectors and the two networks of the context scorers together."""

import numpy as np

from splicewise.formats.dna import encode
from splicewise.genome.motifs import CORE, EXON_SIDE, OTHER, SITES, Site, cut_windows
from splicewise.sites.models.context import features
from splicewise.sites.models.context.features import FRAMES_AT, WIDTH, WORD, WORDS
from splicewise.sites.models.context.gate import Gate
from splicewise.sites.models.context.lanes import LANES, Floats, aligned_copy
from splicewise.sites.models.context.network import Network
from splicewise.sites.models.context.records import record_ends
from splicewise.sites.models.context.scorer import DIRECT, ContextScorer
from splicewise.training.context.batches import LABELS, TRUE, Batches, preference
from splicewise.training.context.feature_gradients import describe_backward
from splicewise.training.context.learning import AdamW, Pass, logistic_gradient, parameters
from splicewise.training.examples import Examples
from splicewise.training.fitting import fit_scorer

GATE_LOSS, SCREEN_LOSS = 0.01, 0.012  # the shares of real sites that each may rule out
HIDDEN, WORD_HIDDEN = (32, 16), 128
EPOCHS, LEAST_STEPS, MOST_STEPS = 16, 300, 12_000
RATE, DECAY, DROPOUT = 0.012, 0.2, 0.1
STOP_PENALTY = 10

_DIGITS = np.arange(WORDS)[:, None] >> 2 * np.arange(WORD)[::-1] & 3
_ONE_HOT = (np.eye(4, dtype=np.float32)[_DIGITS] - 0.25).reshape(WORDS, -1)
_KEEP_ALL = np.zeros(features.SCREEN, np.float32)


def fit_gate(examples: Examples, site: Site, rng: np.random.Generator) -> Gate:
    """A maximum entropy model, with the cut-off that nearly all real sites pass."""
    false = examples.false[site]
    decoys = rng.choice(false, min(len(false), 200_000), replace=False)
    real, decoy = (
        cut_windows(examples.bases, at, CORE[site]) for at in (examples.true[site], decoys)
    )
    scorer = fit_scorer("maxent", site, real, decoy)
    return Gate(site, scorer, float(np.nanquantile(scorer.score_windows(real), GATE_LOSS)))


def _stop_penalty() -> Floats:
    """A head start for the frame lanes: words that open with a stop codon count against a frame."""
    stops = [encode(codon) for codon in ("TAA", "TAG", "TGA")]
    stop = (_DIGITS[:, None, :3] == stops).all(axis=2).any(axis=1)
    strength = np.append(np.zeros(LANES), np.linspace(0, STOP_PENALTY, LANES))
    return np.outer(stop - 0.02, strength).astype(np.float32)


class _Head:
    """The part of the model that belongs to one kind of site, while it learns."""

    def __init__(
        self, examples: Examples, site: Site, gates: dict[Site, Gate], rng: np.random.Generator
    ) -> None:
        self.gates, self.step = (gates[site], gates[OTHER[site]]), EXON_SIDE[site]
        self.batches = Batches(examples, gates[site])
        self.network = Network.random((features.FEATURES, *HIDDEN, 1), rng)
        self.screen = Network.random((FRAMES_AT + 1, 1), rng)
        self.network.biases[-1] -= 2
        self.screen.biases[-1] -= 2
        self.exon = np.zeros((features.EXON_ROWS, LANES), np.float32)
        self.exon[features.PARTNER], self.exon[features.BODY] = 0.5, 1
        # These factors let one learning rate suit every row of the exon weights.
        self.scales = np.full((features.EXON_ROWS, 1), 1.5, np.float32)
        self.scales[features.PARTNER] = 0.25
        self.scales[features.BODY] = 0.05 * self.step
        self.scales[features.INTRON : features.LENGTH] = 0.1 * self.step
        self.arrays = [*parameters(self.network), *parameters(self.screen), self.exon]
        self.routes = np.empty((len(LABELS), features.ROUTES, LANES), np.float32)
        self.screened: list[Floats] = []

    def gradients(self, vectors: Floats, rng: np.random.Generator) -> tuple[list[Floats], Floats]:
        """On a new batch, the loss's gradients in `arrays` and in the word vectors."""
        windows, sites = self.batches.draw(rng)
        partners, weights = self.gates[1].passing(windows), (vectors, self.exon * self.scales)
        inputs = features.describe(
            windows,
            record_ends(windows),
            self.step,
            sites,
            partners,
            *weights,
            _KEEP_ALL,
            self.routes,
        ).features
        drawn = preference(sites.scores)
        full = Pass(self.network, inputs, rng, DROPOUT)
        logits = full.outputs[:, 0] + DIRECT * sites.scores - drawn
        in_network, in_inputs = full.backward(logistic_gradient(logits, LABELS))
        linear = Pass(self.screen, np.column_stack([inputs[:, :FRAMES_AT], sites.scores]), rng)
        in_screen, _ = linear.backward(logistic_gradient(linear.outputs[:, 0] - drawn, LABELS))
        self.screened.append(linear.outputs[:TRUE, 0])
        in_vectors, in_exon = describe_backward(
            windows, self.step, sites.junctions, *partners, *weights, self.routes, in_inputs
        )
        return [*in_network, *in_screen, in_exon * self.scales], in_vectors

    def scorer(self, vectors: Floats) -> ContextScorer:
        cutoff = np.quantile(self.screened[-len(self.screened) // 10 :], SCREEN_LOSS)
        screen = np.hstack(
            [self.screen.weights[0][:, 0], self.screen.biases[0], cutoff], dtype=np.float32
        )
        raw = np.array([1, 0], np.float32)
        return ContextScorer(
            *self.gates, vectors, self.exon * self.scales, self.network, screen, raw
        )


def train_scorers(
    examples: Examples, gates: dict[Site, Gate], rng: np.random.Generator, frames: bool
) -> dict[Site, ContextScorer]:
    """Scorers whose scores are not calibrated yet. Without `frames`, the frame lanes stay zero."""
    heads = {site: _Head(examples, site, gates, rng) for site in SITES}
    # A word's vector is a function of its bases, so that similar words learn from each other.
    embedding = Network.random((4 * WORD, WORD_HIDDEN, WIDTH), rng)
    embedding.weights[0] *= 2.5
    vectors, penalty = aligned_copy(np.zeros((WORDS + 1, WIDTH))), _stop_penalty()
    used = np.repeat([True, frames], LANES)
    steps = int(np.clip(EPOCHS * len(examples.true["donor"]) / TRUE, LEAST_STEPS, MOST_STEPS))
    arrays = parameters(embedding) + [array for head in heads.values() for array in head.arrays]
    optimiser = AdamW(arrays, steps, RATE, DECAY)
    for _ in range(steps):
        words = Pass(embedding, _ONE_HOT, rng)
        vectors[:WORDS] = (words.outputs - words.outputs.mean(axis=0) - penalty) * used
        in_heads, in_vectors = zip(
            *(head.gradients(vectors, rng) for head in heads.values()), strict=True
        )
        in_words = np.sum(in_vectors, axis=0)[:WORDS] * used
        in_embedding, _ = words.backward(in_words - in_words.mean(axis=0))
        optimiser.step(
            in_embedding + [gradient for gradients in in_heads for gradient in gradients]
        )
    grains = np.round(vectors.clip(-features.LARGEST, features.LARGEST) / features.GRAIN)
    return {site: head.scorer(grains * features.GRAIN) for site, head in heads.items()}
