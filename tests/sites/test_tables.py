import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError, UsageError
from splicewise.formats.dna import BREAK, decode, encode
from splicewise.genome.motifs import SITES, Window, cut_windows
from splicewise.sites.models.base import Calibration
from splicewise.sites.models.registry import load_model
from splicewise.sites.models.tables.model import TableModel
from splicewise.sites.models.tables.scorer import TableScorer


def random_terms(rng, length):
    sizes = rng.integers(1, min(length, 5) + 1, 12)
    return [(rng.permutation(length)[:size], rng.normal(size=(4,) * size)) for size in sizes]


@given(st.integers(0, 2**32), st.integers(1, 20), st.integers(1, 12))
def test_the_kernel_equals_a_plain_sum(seed, before, after):
    rng = np.random.default_rng(seed)
    terms = random_terms(rng, before + after)
    bases = rng.choice(6, 600, p=[0.245] * 4 + [0.01] * 2).astype(np.uint8)

    def plain(junction):
        window = bases[max(junction - before, 0) : max(junction + after, 0)]
        if len(window) < before + after or window.max() > 3:
            return np.nan
        return 1.5 + sum(table[tuple(window[positions])] for positions, table in terms)

    junctions = np.arange(-2, 603)
    scores = TableScorer.from_terms(Window(before, after), terms, 1.5).score_at(bases, junctions)
    np.testing.assert_allclose(scores, [plain(junction) for junction in junctions], atol=1e-4)


def test_windows_stop_at_the_ends_of_their_record():
    bases = np.concatenate([encode("ACG"), [BREAK], encode("TTA")]).astype(np.uint8)
    windows = cut_windows(bases, [1, 3, 4, 7], Window(2, 3))
    assert [decode(row) for row in windows] == ["NACGN", "CGNNN", "NNTTA", "TANNN"]


def test_a_saved_model_scores_the_same_and_a_damaged_one_is_refused(tmp_path):
    rng = np.random.default_rng(0)
    scorers = {site: TableScorer.from_terms(Window(5, 6), random_terms(rng, 11)) for site in SITES}
    model = TableModel("own", scorers, dict.fromkeys(SITES, Calibration(1, -5, 3, 0.01)), {"a": 1})
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    bases = rng.integers(0, 4, 500, np.uint8)
    np.testing.assert_equal(loaded.scan_strand(bases), model.scan_strand(bases))
    assert (loaded.calibration, loaded.metadata) == (model.calibration, model.metadata)

    (tmp_path / "model").write_bytes((tmp_path / "model").read_bytes()[:-30])
    with pytest.raises(DataError, match="damaged"):
        load_model(tmp_path / "model")
    with pytest.raises(UsageError, match="maxent"):
        load_model("maxnet")
