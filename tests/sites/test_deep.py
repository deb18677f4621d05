"""The deep model's promises: a score depends on the sequence within reach, and on nothing else."""

from pathlib import Path

import numpy as np
import pytest

from splicewise import scan
from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, N, decode, reverse_complement
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.genome.motifs import SITES, find_candidates
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import read_transcripts
from splicewise.sites.models.deep import model as deep
from splicewise.sites.models.registry import load_model

EXCERPT = Path(__file__).parents[2] / "resources/demo/chrX_excerpt.fa.gz"


@pytest.fixture(scope="module")
def model():
    return load_model("deep")


@pytest.fixture(scope="module", params=["whole", "for edits"])
def either(model, request):
    return model if request.param == "whole" else model.for_edits()


@pytest.fixture(scope="module")
def bases():
    genome = Genome(EXCERPT)
    return genome.fetch(next(iter(genome.lengths)), 0, 36_000)


def test_pieces_do_not_change_a_scan(model, bases, monkeypatch):
    whole = model.scan_strand(bases)
    monkeypatch.setattr(deep, "PIECE", 777)
    np.testing.assert_equal(model.scan_strand(bases), whole)


def test_nothing_past_the_reach_or_a_break_changes_a_scan(model, bases):
    for cut in (1, 4_321, 12_000):
        whole, part = model.scan_strand(bases), model.scan_strand(bases[cut:])
        packed = model.scan_strand(np.insert(bases, cut, BREAK))
        for site in SITES:
            far, inside = part[site][0] >= model.scan_reach, len(part[site][0])
            np.testing.assert_array_equal(part[site][1][far], whole[site][1][-far.sum() :])
            np.testing.assert_array_equal(part[site][1], packed[site][1][-inside:])


@pytest.mark.parametrize("site", SITES)
def test_a_score_does_not_depend_on_what_else_is_asked(either, bases, site):
    every = np.arange(5_000, 15_000)
    scores = either.score_both(bases, dict.fromkeys(SITES, every))[site]
    assert np.isfinite(scores).all()  # whatever the motif
    rows = np.append(np.argsort(scores)[-8:], np.random.default_rng(1).integers(len(every), size=8))
    np.testing.assert_array_equal(either.score_at(site, bases, every[rows]), scores[rows])
    for junction, score in zip(every[rows], scores[rows], strict=True):
        window = bases[junction - either.reach : junction + either.reach]
        assert either.score_at(site, window, [either.reach])[0] == score


def test_threads_change_nothing_and_the_other_strand_mirrors(bases):
    records = {"a": decode(bases), "b": decode(bases[:900])}
    forward = scan(records, model="deep")
    assert len(forward) > 20
    assert forward.equals(scan(records, model="deep", threads=2))
    forward = forward[forward.contig == "a"]
    backward = scan({"a": decode(reverse_complement(bases))}, model="deep")
    backward["junction"] = len(bases) - backward["junction"]
    backward["strand"] = backward["strand"].map({"+": "-", "-": "+"})
    columns = ["junction", "strand", "site", "score"]
    assert sorted(forward[columns].values.tolist()) == sorted(backward[columns].values.tolist())


@pytest.mark.parametrize("site", SITES)
def test_n_in_the_core_or_no_room_gives_nan(either, bases, site):
    junction = find_candidates(bases, site)[100]
    before, after = either.scorers[site].window
    for offset in range(-before - 1, after + 1):
        masked = bases[: junction + 2000].copy()
        masked[junction + offset] = N
        assert np.isnan(either.score_at(site, masked, [junction])[0]) == (-before <= offset < after)
    assert np.isnan(either.score_at(site, bases, [-5, 0, len(bases), len(bases) + 5])).all()
    assert not len(either.scan_strand(bases[:0])[site][0])


def test_a_saved_model_scores_alike(model, bases, tmp_path):
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    for ours, theirs in ((model, loaded), (model.for_edits(), loaded.for_edits())):
        np.testing.assert_equal(theirs.scan_strand(bases), ours.scan_strand(bases))
        np.testing.assert_equal(theirs.enhancers, ours.enhancers)
        assert theirs.calibration == ours.calibration


def test_a_file_with_any_array_cut_short_is_refused(model, tmp_path):
    model.save(tmp_path / "model")
    header, arrays = load_arrays(tmp_path / "model", "sites")
    small = {name: np.zeros_like(array) for name, array in arrays.items()}  # quicker to compress
    for name in (name for name in arrays if not name.startswith("frameless")):
        save_arrays(tmp_path / "model", "sites", header, {**small, name: small[name][:-1]})
        with pytest.raises(DataError, match="damaged"):
            load_model(tmp_path / "model")


@pytest.mark.parametrize(
    ("site", "step", "base"), [("donor", 0, "C"), ("acceptor", -2, "C"), ("acceptor", -1, "A")]
)
def test_a_real_site_is_gone_with_its_motif(model, site, step, base):
    genome, edits = Genome(EXCERPT), model.for_edits()
    genes = read_transcripts(EXCERPT.with_name("chrX_excerpt.bed.gz"))
    left = []
    for gene in [each for each in genes if each.strand > 0][:40]:
        bases, junctions = genome.fetch(gene.contig), getattr(gene, f"{site}s")
        bases[junctions + step] = "ACGT".index(base)
        left += edits.calibration[site].probability(edits.score_at(site, bases, junctions)).tolist()
    assert len(left) > 200
    assert np.nanquantile(left, 0.99) < 0.05
