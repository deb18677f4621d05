"""The network while it learns. `sites/models/deep/network.py` is its twin, which scores."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import layer_norm, linear, pad

from splicewise.sites.models.deep import coding, features
from splicewise.sites.models.deep.features import CHANNELS, EDGES, MIDDLE, SUMMED
from splicewise.sites.models.deep.network import (
    KNOTS,
    QUIET,
    ROUNDS,
    Network,
    distance_basis,
    layer_shapes,
)
from splicewise.sites.models.deep.pairs import RELATIONS, find_pairs, voices
from splicewise.sites.models.deep.words import UNKNOWN, in_grains, word_letters
from splicewise.training.deep.tiles import Batch

WIDTH, PAIR_WIDTH, WORD_WIDTH = 128, 64, 128
_RUN = 16  # running sums go by a product with a triangle this wide, far quicker than `cumsum`


class Learner(nn.Module):
    letters: Tensor
    fixed: Tensor
    basis: Tensor
    scales: Tensor
    triangle: Tensor

    def __init__(self, coding_table: NDArray, enhancers: NDArray | None) -> None:
        super().__init__()
        self.coding_table = coding_table
        letters = word_letters()
        pairs = np.eye(16)[4 * letters[:, :-1] + letters[:, 1:]].sum(axis=1)
        letters = np.hstack([np.eye(4)[letters].reshape(UNKNOWN, -1), pairs])
        # One channel counts the words that are there, and one their measured effect on an exon.
        fixed = [np.full(UNKNOWN, 0.5)]
        if enhancers is not None:
            fixed.append((enhancers - enhancers.mean()) / enhancers.std())
        constants = {
            "letters": letters - letters.mean(axis=0),
            "fixed": np.column_stack(fixed),
            "basis": distance_basis(),
            "scales": features.SCALES[:, :, None],
            "triangle": np.tri(_RUN),
        }
        for name, value in constants.items():
            self.register_buffer(name, torch.tensor(value, dtype=torch.float32), persistent=False)
        # A word's channels are a function of its bases, so that similar words learn together.
        self.words = nn.Sequential(
            nn.Linear(letters.shape[1], WORD_WIDTH),
            nn.GELU(),
            nn.Linear(WORD_WIDTH, CHANNELS - len(fixed)),
        )
        shapes = layer_shapes(WIDTH, PAIR_WIDTH)
        self.layers = {name: nn.Linear(*shape) for name, shape in shapes.items()}
        self.listed = nn.ModuleList(self.layers.values())
        self.distances = nn.Parameter(0.1 * torch.randn(ROUNDS, RELATIONS, len(KNOTS), PAIR_WIDTH))

    def _table(self) -> Tensor:
        learned = self.words(self.letters)
        return torch.cat([(learned - learned.mean(0)) / learned.std(0), self.fixed], 1)

    def _tensor(self, array: NDArray) -> Tensor:
        return torch.from_numpy(array).to(self.basis.device)

    def _sums(self, words: NDArray, places: NDArray) -> Tensor:
        """The sum of the words before each place."""
        runs = len(words) // _RUN
        by_column = words[: runs * _RUN].reshape(runs, _RUN).T.astype(np.int64).ravel()
        table = pad(self._table(), (0, 0, 0, 1))
        within = self.triangle @ table.index_select(0, self._tensor(by_column)).view(_RUN, -1)
        run, column = np.divmod(places - 1, _RUN)
        rows = np.append(column * runs + run, (_RUN - 1) * runs + np.arange(runs))
        found = within.view(-1, CHANNELS).index_select(0, self._tensor(rows))
        partial, totals = found.split([len(places), runs])
        return partial + (totals.cumsum(0) - totals).index_select(0, self._tensor(run))

    def _first(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each site's first state, and the running sums at it."""
        keys, text = batch.keys, batch.text
        rows = [np.flatnonzero(keys & 1 == kind) for kind in range(2)]
        places = [((keys[own, None] >> 1) + EDGES[kind]).ravel() for kind, own in enumerate(rows)]
        places.append((keys >> 1) + MIDDLE)
        *edges, middles = self._sums(text.words, np.concatenate(places)).split([*map(len, places)])
        near = np.empty((len(keys), features.FEATURES - SUMMED), np.float32)
        order = np.argsort(np.concatenate(rows))
        features.describe_bases(text.bases, text.ends, keys, batch.gate_odds, order, near, 0)
        states = []
        for kind, own in enumerate(self._tensor(near).split([*map(len, rows)])):
            layer = self.layers[("donor", "acceptor")[kind]]
            sums = edges[kind].view(len(own), EDGES.shape[1], CHANNELS)
            # A stretch is the difference of two sums; taking that of the weights costs less.
            weights = layer.weight[:, :SUMMED].view(WIDTH, -1, CHANNELS) * self.scales[kind]
            weights = pad(weights, (0, 0, 1, 1)).diff(dim=1).flatten(1)
            summed = (sums[:, :1].detach() - sums).flatten(1) @ weights.T
            states.append(summed + linear(own, layer.weight[:, SUMMED:], layer.bias))
        return torch.cat(states).index_select(0, self._tensor(order)), middles

    def _refine(self, step: int, state: Tensor, inputs: list[Tensor]) -> Tensor:
        hidden = self.layers[f"{step}.up"](torch.cat(inputs, 1))
        return state + self.layers[f"{step}.down"](hidden.relu())

    def forward(self, batch: Batch) -> list[Tensor]:
        """Each site's log odds on its own, and after each round."""
        keys, gate = batch.keys, self._tensor(batch.gate_odds)
        state, middles = self._first(batch)
        state = self._refine(0, state, [layer_norm(state, [WIDTH])])
        odds = [self.layers["0.odds"](state)[:, 0] + gate]
        own_odds = odds[0].detach()
        voice = voices(batch.gate_odds, own_odds.cpu().numpy())
        found = find_pairs(batch.text.ends, keys, voice, np.arange(len(keys)))
        own, other, relation, weight, scale = map(self._tensor, cast(Sequence[NDArray], found))
        words = (middles.index_select(0, other) - middles.index_select(0, own)) * scale[:, None]
        lead = (own_odds[other] - own_odds[own]).clamp(-16, 16)[:, None] / 4
        ahead = scale[:, None] > 0
        between = torch.cat([words * ahead, words * ~ahead, lead], 1)
        for step in range(1, ROUNDS + 1):
            extras = []
            if step == ROUNDS:
                sums = coding.frame_sums(batch.clean, self.coding_table)
                measures = coding.of_pairs(sums, keys[found.own], keys[found.other])
                between = torch.cat([between, self._tensor(measures)], 1)
                extras.append(self._tensor(coding.of_sites(batch.clean, sums, keys)))
            normal = layer_norm(state, [WIDTH])
            listening, speaking = self.layers[f"{step}.sites"](normal).chunk(2, 1)
            distances = (self.basis @ self.distances[step - 1]).flatten(0, 1)
            said = self.layers[f"{step}.pairs"](between) + distances.index_select(0, relation)
            said = said + listening.index_select(0, own) + speaking.index_select(0, other)
            said = said.relu() * weight[:, None]
            heard = said.new_full((len(keys), PAIR_WIDTH), QUIET).index_add(0, own, said * said)
            state = self._refine(step, state, [normal, heard.sqrt(), *extras])
            odds.append(self.layers[f"{step}.odds"](state)[:, 0] + gate)
        return odds

    @torch.no_grad()
    def export(self) -> Network:
        arrays = {name: torch.cat([it.weight.T, it.bias[None]]) for name, it in self.layers.items()}
        arrays["distances"] = self.distances
        halved = {name: array.cpu().half().numpy() for name, array in arrays.items()}
        words = in_grains(self._table().cpu().numpy())
        return Network(halved | {"words": words, "coding": self.coding_table})
