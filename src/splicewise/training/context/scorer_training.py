"""Trains the word vectors and the two networks of the context scorers together."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from splicewise.formats.dna import encode
from splicewise.genome.motifs import CORE, EXON_SIDE, OTHER, SITES, Site, cut_windows
from splicewise.sites.models.context import features
from splicewise.sites.models.context.features import FRAMES_AT, WIDTH, WORD, WORDS
from splicewise.sites.models.context.gate import Gate
from splicewise.sites.models.context.lanes import LANES, Floats
from splicewise.sites.models.context.scorer import DIRECT, ContextScorer
from splicewise.training.context.batches import LABELS, TRUE, Batches, Strands, preference
from splicewise.training.context.feature_gradients import Describe
from splicewise.training.examples import Examples
from splicewise.training.fitting import fit_scorer
from splicewise.training.perceptron import export, one_cycle, perceptron

GATE_LOSS, SCREEN_LOSS = 0.01, 0.012  # the shares of real sites that each may rule out
HIDDEN, WORD_HIDDEN = (32, 16), 128
EPOCHS, DONORS_AN_EPOCH = (16, 32), 1500  # few sites would be memorised in many epochs
LEAST_STEPS, MOST_STEPS = 300, 30_000
RATE, DROPOUT = 0.012, 0.1
DECAY, DECAY_STEPS = 0.2, 4000  # a fit with more steps has more data, and decays that much less
STOP_PENALTY = 10
Scorers = dict[Site, ContextScorer]

_DIGITS = np.arange(WORDS)[:, None] >> 2 * np.arange(WORD)[::-1] & 3
_ONE_HOT = (np.eye(4, dtype=np.float32)[_DIGITS] - 0.25).reshape(WORDS, -1)


def count_steps(examples: Examples) -> int:
    donors = len(examples.true["donor"])
    epochs = np.clip(donors / DONORS_AN_EPOCH, *EPOCHS)
    return int(np.clip(epochs * donors / TRUE, LEAST_STEPS, MOST_STEPS))


def fit_gate(examples: Examples, site: Site, rng: np.random.Generator) -> Gate:
    """A maximum entropy model, with the cut-off that nearly all real sites pass."""
    false = examples.false[site]
    decoys = rng.choice(false, min(len(false), 200_000), replace=False)
    real, decoy = (
        cut_windows(examples.bases, at, CORE[site]) for at in (examples.true[site], decoys)
    )
    scorer = fit_scorer("maxent", site, real, decoy)
    return Gate(site, scorer, float(np.nanquantile(scorer.score_windows(real), GATE_LOSS)))


class _Words(nn.Module):
    """A word's vector is a function of its bases, so that similar words learn from each other."""

    def __init__(self, frames: bool) -> None:
        super().__init__()
        first = nn.Linear(4 * WORD, WORD_HIDDEN)
        nn.init.normal_(first.weight, std=0.36)
        self.network = nn.Sequential(
            first, nn.ReLU(inplace=True), *perceptron((WORD_HIDDEN, WIDTH))
        )
        # A head start for the frame lanes: a word that opens with a stop counts against its frame.
        stops = [encode(codon) for codon in ("TAA", "TAG", "TGA")]
        stop = (_DIGITS[:, None, :3] == stops).all(axis=2).any(axis=1)
        strength = np.append(np.zeros(LANES), np.linspace(0, STOP_PENALTY, LANES))
        self.penalty = torch.from_numpy(np.outer(stop - 0.02, strength)).float()
        self.used = torch.tensor([True, frames]).repeat_interleave(LANES)

    def forward(self) -> Tensor:
        vectors = self.network(torch.from_numpy(_ONE_HOT))
        return pad((vectors - vectors.mean(0) - self.penalty) * self.used, (0, 0, 0, 1))


class _Head(nn.Module):
    """The part of the model that belongs to one kind of site, while it learns."""

    def __init__(self, site: Site, gates: dict[Site, Gate]) -> None:
        super().__init__()
        self.gates, self.step = (gates[site], gates[OTHER[site]]), EXON_SIDE[site]
        self.network = perceptron((features.FEATURES, *HIDDEN, 1), DROPOUT)
        self.screen = perceptron((FRAMES_AT + 1, 1))
        exon = torch.zeros(features.EXON_ROWS, LANES)
        exon[features.PARTNER], exon[features.BODY] = 0.5, 1
        self.exon = nn.Parameter(exon)
        # These factors let one learning rate suit every row of the exon weights.
        self.scales = torch.full((features.EXON_ROWS, 1), 1.5)
        self.scales[features.PARTNER] = 0.25
        self.scales[features.BODY] = 0.05 * self.step
        self.scales[features.INTRON : features.LENGTH] = 0.1 * self.step
        self.screened: list[Floats] = []
        for network in (self.network, self.screen):
            nn.init.constant_([*network.parameters()][-1], -2)

    def loss(self, vectors: Tensor, batches: Batches, rng: np.random.Generator) -> Tensor:
        windows, sites, weights = batches.draw(rng)
        partners = self.gates[1].passing(windows)
        inputs = Describe.apply(
            vectors, self.exon * self.scales, windows, self.step, sites, partners
        )
        scores, drawn, labels, weight = (
            torch.from_numpy(column)[:, None]
            for column in (sites.scores, preference(sites.scores), LABELS, weights)
        )
        full = self.network(inputs) + DIRECT * scores
        linear = self.screen(torch.cat([inputs.detach()[:, :FRAMES_AT], scores], 1))
        self.screened.append(linear.detach().numpy()[:TRUE, 0])
        odds = torch.cat([full, linear], 1) - drawn
        return binary_cross_entropy_with_logits(odds, labels.expand_as(odds), weight)

    def scorer(self, vectors: Floats) -> ContextScorer:
        cutoff = np.quantile(self.screened[-len(self.screened) // 10 :], SCREEN_LOSS)
        linear = export(self.screen)
        screen = np.hstack([linear.weights[0][:, 0], linear.biases[0], cutoff], dtype=np.float32)
        exon, raw = (self.exon * self.scales).detach().numpy(), np.array([1, 0], np.float32)
        return ContextScorer(*self.gates, vectors, exon, export(self.network), screen, raw)


class Trainer:
    """Fits scorers to the examples. Its fits share the gates; `tick` is called after each step."""

    def __init__(
        self, examples: Examples, rng: np.random.Generator, tick: Callable[[], None] = lambda: None
    ) -> None:
        self.rng, self.tick = rng, tick
        self.gates = {site: fit_gate(examples, site, rng) for site in SITES}
        strands = Strands.of(examples)
        self.batches = {site: Batches(examples, strands, self.gates[site]) for site in SITES}

    def fit(self, steps: int, frames: bool = True, guide: Scorers | None = None) -> Scorers:
        """Uncalibrated scorers. Without `frames`, the frame lanes stay zero.

        With a `guide`, whose scores are in bits, decoys that mislead it are drawn more often.
        """
        words, heads = _Words(frames), {site: _Head(site, self.gates) for site in SITES}
        for site, scorer in (guide or {}).items():
            self.batches[site].follow(scorer)
        parameters = nn.ModuleList([words, *heads.values()]).parameters()
        descend = one_cycle(parameters, steps, RATE, DECAY * min(DECAY_STEPS / steps, 1))
        for _ in range(steps):
            vectors = words()
            donor, acceptor = (heads[s].loss(vectors, self.batches[s], self.rng) for s in SITES)
            descend(donor + acceptor)
            self.tick()
        learned = words().detach().numpy().clip(-features.LARGEST, features.LARGEST)
        rounded = np.round(learned / features.GRAIN) * features.GRAIN
        return {site: head.scorer(rounded) for site, head in heads.items()}
