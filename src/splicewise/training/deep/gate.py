"""Fits the gate: a logistic regression on short words, which expands into tables of hexamers."""

import math

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from splicewise.formats.dna import A, C, G, N, T
from splicewise.genome.motifs import SITES, Site, Window, cut_windows
from splicewise.sites.models.deep.gate import EDGES, OFFSETS, REACH, STRETCHES, Gate
from splicewise.sites.models.deep.words import UNKNOWN, WORD, Text, in_grains
from splicewise.training.examples import SIGNS, UNCERTAIN, UNLABELLED, Examples

DRAWN = 6_000_000  # positions, of any motif, from which decoys are taken
STEPS, BATCH = 900, 2048
_CORE = [OFFSETS.index(-4), OFFSETS.index(0)]  # words that get a weight of their own
_USUAL: dict[Site, dict[tuple[int, int], float]] = {
    "donor": {(G, T): 1, (G, C): 0.3},
    "acceptor": {(A, G): 1},
}
_UNUSUAL = 0.03  # the share of positions with any other motif that are kept as decoys


def _parts(length: int, starts: range) -> torch.Tensor:
    """For each hexamer, the code of its shorter word at each start."""
    words = torch.arange(UNKNOWN)
    return torch.stack([words >> 2 * (WORD - at - length) & 4**length - 1 for at in starts], 1)


def fit_gate(examples: Examples, rng: np.random.Generator) -> Gate:
    placed, spread, bias = zip(*(_fit(examples, site, rng) for site in SITES), strict=True)
    return Gate(
        np.stack([in_grains(table.T).T for table in placed]),
        in_grains(np.concatenate(spread).T.copy()),
        np.array(bias, np.float32),
    )


def _fit(
    examples: Examples, site: Site, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, float]:
    bases, marks = examples.bases, examples.marks
    marked = np.flatnonzero((marks != 0) & (marks != UNLABELLED))
    true = marked[marks[marked] * SIGNS[site] > UNCERTAIN]
    drawn = rng.integers(2, len(bases) - 2, min(DRAWN, len(bases)))
    false = drawn[(marks[drawn] == 0) & (bases[drawn] < N)]
    chances = np.full((N + 2, N + 2), _UNUSUAL)
    for motif, chance in _USUAL[site].items():
        chances[motif] = chance
    motif_at = false - 2 * (site == "acceptor")
    kept = chances[bases[motif_at], bases[motif_at + 1]]
    chosen = rng.random(len(false)) < kept
    junctions = np.append(true, false[chosen])
    real = (torch.arange(len(junctions)) < len(true)).float()
    weights = torch.from_numpy(np.append(np.ones(len(true)), 1 / kept[chosen])).float()
    windows = cut_windows(bases, junctions, Window(REACH, REACH))
    words = torch.from_numpy(Text.of(windows.ravel()).words[:-1].view(np.int16)).view(-1, 2 * REACH)

    triples = _parts(3, range(4)) + 64 * torch.arange(4)
    short = torch.cat([triples, _parts(1, range(WORD)) + 256 + 4 * torch.arange(WORD)], 1)
    quadruples = _parts(4, range(0, 3, 2))
    by_place = torch.zeros(len(OFFSETS), 256 + 4 * WORD, requires_grad=True)
    core = torch.zeros(len(_CORE), UNKNOWN, requires_grad=True)
    by_stretch = torch.zeros(STRETCHES, 256, requires_grad=True)
    bias = torch.tensor(-5.0, requires_grad=True)

    def tables() -> tuple[torch.Tensor, torch.Tensor]:
        placed = by_place[:, short].sum(2).index_add(0, torch.tensor(_CORE), core)
        return placed, by_stretch[:, quadruples].sum(2)

    columns = torch.cat([torch.tensor(OFFSETS), torch.arange(EDGES[0], EDGES[-1])]) + REACH
    stretch = np.repeat(np.arange(STRETCHES), np.diff(EDGES)) + len(OFFSETS)
    table_of = torch.cat([torch.arange(len(OFFSETS)), torch.from_numpy(stretch)]) * (UNKNOWN + 1)
    groups: list[dict] = [{"params": [by_place, core, bias]}, {"params": [by_stretch], "lr": 0.002}]
    optimiser = torch.optim.Adam(groups, lr=0.03)
    steps = int(np.clip(len(junctions) / 200, STEPS / 3, STEPS))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        rows = torch.from_numpy(rng.integers(len(junctions), size=BATCH))
        looked_up = (words[rows][:, columns] + table_of).ravel()
        values = pad(torch.cat(tables()), (0, 1)).ravel().gather(0, looked_up)
        odds = values.view(BATCH, -1).sum(1) + bias
        size = 2 * by_place.square().sum() + core.square().sum() + 100 * by_stretch.square().sum()
        loss = binary_cross_entropy_with_logits(odds, real[rows], weights[rows])
        optimiser.zero_grad()
        (loss + size / len(junctions)).backward()
        optimiser.step()
        schedule.step()
    placed, spread = (table.detach().numpy() for table in tables())
    return placed, spread, bias.item() + math.log(len(drawn) / len(bases))
