"""The compiled context model against plain definitions, and its promises about reach."""

import gzip
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, N, decode, encode
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.genome.motifs import EXON_SIDE, SITES, find_candidates
from splicewise.sites.models.context import features, neighbours
from splicewise.sites.models.context.gate import FLOOR, Passed
from splicewise.sites.models.context.records import record_ends
from splicewise.sites.models.context.scorer import DIRECT
from splicewise.sites.models.registry import load_model
from splicewise.training.context.feature_gradients import Describe

SEEDS = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def model():
    return load_model("context")


@pytest.fixture(scope="module")
def genome():
    path = next((Path(__file__).parents[2] / "resources").rglob("*chrX*.fa.gz"))
    lines = gzip.decompress(path.read_bytes()).splitlines()
    return encode(b"".join(line for line in lines[:10_000] if not line.startswith(b">")))


def excerpt(genome, rng, length, blemishes=0):
    start = rng.integers(len(genome) - length)
    bases = genome[start : start + length].copy()
    bases[rng.integers(length, size=blemishes)] = rng.choice([N, BREAK], blemishes)
    return bases


def plain_network(network, inputs):
    for weights, bias in zip(network.weights[:-1], network.biases[:-1], strict=True):
        inputs = np.maximum(inputs @ weights + bias, 0)
    return (inputs @ network.weights[-1] + network.biases[-1])[..., 0]


def plain_features(scorer, record, junction, score):
    step, span = EXON_SIDE[scorer.gate.site], features.SPAN
    around = np.pad(record, 300, constant_values=N)[junction : junction + 600].astype(int)
    words = np.lib.stride_tricks.sliding_window_view(around, 6)
    vectors = scorer.vectors[np.where(words.max(axis=1) < N, words @ 4 ** np.arange(6)[::-1], -1)]

    def stretch(one, other):
        return vectors[span + min(one, other) : span + max(one, other), :8].sum(axis=0)

    def best_frame(codons):
        starts = [3 + frame if step > 0 else -3 - frame - 3 * codons for frame in range(3)]
        sums = [vectors[span + start :: 3][:codons, 8:].sum(axis=0) for start in starts]
        return 0.15 * np.max(sums, axis=0)

    exons, weights = [np.full(8, -3.0)], scorer.exon_weights
    for partner, partner_score in zip(*scorer.partner_gate.passing(record), strict=True):
        length = step * (partner - junction)
        if 12 <= length <= 272:
            edges = [0, *(step * min(length + past, span) for past in (0, 18, 42, 100))]
            stretches = [step * stretch(*pair) for pair in pairwise(edges)]
            exon = best_frame(length // 3 - 2) + (weights[1:5] * stretches).sum(axis=0)
            exons.append(exon + weights[0] * partner_score + weights[5 + length // 21])
    near = np.eye(5)[around[288:304] if step > 0 else around[296:312], :4].ravel()
    near[0 if step > 0 else -1] = score / 4
    pooled = [stretch(low, high) / np.sqrt(high - low) for low, high in pairwise(features.EDGES)]
    return np.hstack([*pooled, *map(best_frame, features.CODONS), np.max(exons, axis=0), near])


def plain_score(scorer, record, junction):
    score = scorer.gate.scorer.score_at(record, [junction])[0]
    if not score >= scorer.gate.cutoff:
        return FLOOR + score - scorer.gate.cutoff
    row = plain_features(scorer, record, junction, score)
    raw = np.append(row[: features.FRAMES_AT], [score, 1]) @ scorer.screen[:-1]
    if raw >= scorer.screen[-1]:
        raw = plain_network(scorer.network, row) + DIRECT * score
    return np.logaddexp2(scorer.to_bits @ [raw, 1], FLOOR)


@settings(max_examples=15)
@given(SEEDS, st.sampled_from(SITES), st.sampled_from([30, 200, 1000, 5000]))
def test_scores_equal_the_plain_definition(model, genome, seed, site, length):
    rng = np.random.default_rng(seed)
    bases = excerpt(genome, rng, length, blemishes=2)
    junctions = rng.permutation(find_candidates(bases, site))
    ends = record_ends(bases)
    expected = [
        plain_score(
            model.scorers[site], bases[ends[at - 1] + 1 : ends[at]], junction - ends[at - 1] - 1
        )
        for junction, at in zip(junctions, np.searchsorted(ends, junctions), strict=True)
    ]
    np.testing.assert_allclose(model.score_at(site, bases, junctions), expected, atol=2e-3)


def plain_exon(text, site, sites):
    """The exon features of one site, its phase weights and its partner."""
    junction, step, _ = site
    side = text[junction:] if step > 0 else text[:junction][::-1]
    side = side[: neighbours.LONGEST_EXON]
    open_for = []
    for phase in range(3):
        ends = range(3 + (phase * -step) % 3, len(side) + 3, 3)
        stops = (
            e for e in ends if e > len(side) or side[e - 3 : e][::step] in ("TAA", "TAG", "TGA")
        )
        open_for.append(next(stops, len(side) + 3) - 1)
    row, weights, options = np.zeros(8), np.ones(3), []
    for other in sites[::step]:
        length = step * (other[0] - junction)
        if other[1] != step and 15 <= length <= len(side):
            weight, frames = (
                2 ** other[2] * min(length / 70, 1, (170 / length) ** 2),
                np.array(open_for) >= length,
            )
            weights += weight * frames
            options.append((weight * (1 if frames.any() else 0.1), other, length, frames.any()))
    partner = None
    if options:
        _, partner, length, is_open = max(options, key=lambda option: option[0])
        row[:5] = (
            partner[2] / 8,
            np.log(length / 130),
            is_open,
            length % 3 == 0,
            is_open * length / 200,
        )
    total = sum(option[0] for option in options)
    row[5:] = np.log2(1 + total) / 8, np.log2(weights.mean()) / 8, max(open_for) / 400
    return row, weights / weights.sum(), partner


def plain_neighbours(text, sites):
    exons = {site: plain_exon(text, site, sites) for site in sites}
    for index, site in enumerate(sites):
        (junction, step, score), (exon, _, partner) = site, exons[site]
        bins, chains, visible = np.zeros((8, 2, 2)), np.zeros((2, 6)), []
        for side, way in enumerate((step, -step)):
            room = junction if way < 0 else len(text) - junction
            visible.append(np.log(10_000 / (room + 20)) / 4 if room < 10_000 else 0)
            end, none_yet = (partner or site) if side == 0 else site, 1
            for other in sites[index::way][1:]:
                distance, chance = abs(other[0] - junction), 1 / (1 + 2 ** (9 - other[2]))
                if distance > 10_000:
                    break
                place = np.searchsorted(neighbours.EDGES, distance), side, int(other[1] == step)
                bins[place] = max(bins[place], other[2] / 8)
                if distance >= abs(end[0] - junction) + 50:
                    match, close = 3 * exons[end][1] @ exons[other][1] - 1, distance < 2000
                    first = (
                        [1, match, close, match * close, 0] if other[1] == way else [0, 0, 0, 0, 1]
                    )
                    chains[side] += chance * np.append(1, none_yet * np.array(first))
                    none_yet *= 1 - chance
        chains[:, 0] = np.log1p(chains[:, 0])
        gc = step < 0 and text[junction + 1] == "C"
        mutual = partner is not None and exons[partner][2] == site
        yield np.hstack([exon, score / 4, step, gc, mutual, bins.ravel(), chains.ravel(), visible])


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([100, 2000, 25_000]))
def test_neighbour_features_equal_the_plain_definition(model, genome, seed, length):
    rng = np.random.default_rng(seed)
    bases = excerpt(genome, rng, length)
    junctions = np.sort(rng.choice(length - 2, 40, replace=False))
    steps, scores = rng.choice([-1, 1], 40), rng.uniform(0, 14, 40).astype(np.float32)
    sites = list(zip(junctions.tolist(), steps.tolist(), scores.tolist(), strict=True))
    expected = np.array(list(plain_neighbours(decode(bases), sites)))
    described = neighbours.describe(bases, junctions, steps, scores)
    np.testing.assert_allclose(described, expected, atol=1e-4)
    np.testing.assert_allclose(
        model.support(described), plain_network(model.support, expected), atol=1e-3
    )


@settings(max_examples=10)
@given(SEEDS)
def test_nothing_past_the_reach_or_a_break_changes_a_score(model, genome, seed):
    rng = np.random.default_rng(seed)
    bases, cut = excerpt(genome, rng, 60_000), rng.integers(1, 20_000)
    whole, part = model.scan_strand(bases), model.scan_strand(bases[cut:])
    bases[cut - 1] = BREAK
    packed = model.scan_strand(bases)
    for site in SITES:
        far, inside = part[site][0] >= model.scan_reach, len(part[site][0])
        np.testing.assert_array_equal(part[site][1][far], whole[site][1][-far.sum() :])
        np.testing.assert_array_equal(part[site][1], packed[site][1][-inside:])


@pytest.mark.parametrize("site", SITES)
def test_training_gradients_match_small_changes(model, genome, site):
    rng, scorer, step = np.random.default_rng(1), model.scorers[site], EXON_SIDE[site]
    windows = excerpt(genome, rng, 601 * 20)
    windows[600::601] = BREAK
    sites = Passed(np.arange(20) * 601 + 300, np.zeros(20, np.float32))
    partners = scorer.partner_gate.passing(windows)
    gradients = torch.from_numpy(rng.normal(size=(20, features.FEATURES)))
    # Off the grain, no two frames tie.
    weights = [
        torch.tensor(a + rng.normal(0, 0.05, a.shape), dtype=torch.float32, requires_grad=True)
        for a in (scorer.vectors, scorer.exon_weights)
    ]

    def loss(weights):
        return (Describe.apply(*weights, windows, step, sites, partners) * gradients).sum()

    start = loss(weights)
    for index, gradient in enumerate(torch.autograd.grad(start, weights)):
        change = gradient.sign() * 1e-4
        moved = [array + change if place == index else array for place, array in enumerate(weights)]
        expected = (gradient * change).sum().item()
        assert (loss(moved) - start).item() == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("name", ["donor.vectors", "acceptor.screen", "support.layer1"])
def test_a_file_with_arrays_of_the_wrong_size_is_refused(model, tmp_path, name):
    model.save(tmp_path / "model")
    header, arrays = load_arrays(tmp_path / "model", "sites")
    save_arrays(tmp_path / "model", "sites", header, {**arrays, name: arrays[name][:-1]})
    with pytest.raises(DataError, match="damaged"):
        load_model(tmp_path / "model")
