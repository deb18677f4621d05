"""These run the real BLAST+, CD-HIT and MMseqs2."""

import shutil

import numpy as np
import pandas as pd
import pytest

from splicewise.errors import SplicewiseError
from splicewise_studies.factors import pssm
from splicewise_studies.factors.candidates import shortlist_database, shortlist_proteome
from splicewise_studies.factors.database import (
    make_database,
    open_database,
    prepare_database,
    read_blocks,
)
from splicewise_studies.factors.homology import Hits, search_proteome
from splicewise_studies.factors.programs import Cost, run_program
from splicewise_studies.factors.pssm import (
    Candidates,
    PsiBlast,
    parse_pssm,
    pssm_vector,
    run_psiblast,
)
from splicewise_studies.factors.redundancy import keep_by_cd_hit, keep_by_psi_cd_hit, keep_by_rule
from splicewise_studies.factors.store import Store


def aligned(*pairs):
    query, target, identical = np.array(pairs).T
    return Hits(query, target, identical, identical, query, target)


def test_the_rule_agrees_with_cd_hit_and_the_search_finds_the_family(store, families):
    hits = search_proteome(families, [], store, 5.7, threads=1)
    lengths, everyone = np.array(list(map(len, families))), np.ones(16, dtype=bool)
    for identity, kept in {0.9: [1, 0, 1, 1], 0.7: [1, 0, 0, 1], 0.4: [1, 0, 0, 0]}.items():
        assert keep_by_rule(hits, lengths, everyone, identity).tolist() == kept * 4
        assert keep_by_cd_hit(families, identity, store).tolist() == kept * 4
    assert set(families[4:8]) <= set(shortlist_proteome(hits, families, [5])[0].sequences)


def test_only_a_kept_protein_makes_another_redundant():
    chain = aligned((1, 0, 60), (1, 2, 60))
    lengths = np.array([120, 110, 100])
    assert keep_by_rule(chain, lengths, np.array([True] * 3), 0.5).tolist() == [1, 0, 1]
    assert keep_by_rule(chain, lengths, np.array([False, True, True]), 0.5).tolist() == [0, 1, 0]


def test_cd_hit_keeps_what_is_too_short_for_it(store, families):
    assert keep_by_cd_hit(["MK", families[0], "WWWWWHH"], 0.9, store).all()


@pytest.mark.skipif(not shutil.which("psi-cd-hit.pl"), reason="psi-cd-hit.pl is not on PATH")
def test_psi_cd_hit_keeps_one_of_each_family(store, families):
    assert keep_by_psi_cd_hit(families, 0.3, store).tolist() == [1, 0, 0, 0] * 4


def test_shortlists_hold_the_hits_of_hits():
    hits = aligned((0, 0, 9), (0, 1, 9), (2, 1, 9), (3, 3, 9), (4, 3, 9))
    lists = shortlist_proteome(hits, ["A", "C", "D", "EE"], [0, 4, 5])
    assert [lists[i] for i in range(3)] == [(["A", "C", "D"], 5), (["EE"], 5), ([], 5)]


def test_a_database_is_prefiltered_block_by_block(monkeypatch):
    def same_start(queries, targets, *_):
        pairs = [
            (i, j, 9) for i, q in enumerate(queries) for j, t in enumerate(targets) if q == t[0]
        ]
        return np.array(pairs, dtype=int).reshape(-1, 3).T

    monkeypatch.setattr("splicewise_studies.factors.candidates.match_words", same_start)
    lists = shortlist_database(["A", "C"], [["WW"], ["CC", "AD", "WW"], ["AE"]], store=None)
    assert [lists[0], lists[1]] == [(["AD", "AE"], 10), (["CC"], 10)]


def test_every_way_gives_the_matrix_of_three_plain_iterations(store, bundled, tmp_path):
    sequences = bundled["sequence"][bundled["gene"].str.match("LSM|SNRP[D-G]")].tolist()
    whole = make_database(sequences, tmp_path / "a folder")
    assert next(read_blocks(whole.prefix)) == sequences
    proteins = pd.DataFrame({"sequence": sequences, "species": "human", "used": True})
    prepare_database(tmp_path / "work", proteins, None, whole.prefix, False, store)
    shortlist = Candidates(sequences, sum(map(len, sequences)))
    for query in sequences[:3]:
        expected = run_psiblast(query, whole, ("-num_iterations", 3), Cost())
        assert expected.has_hits
        exact = PsiBlast(store).matrix(query, open_database(tmp_path / "work")(0))
        assert np.array_equal(exact.scores, expected.scores)
        close = PsiBlast(store).matrix(query, shortlist)
        vectors = [pssm_vector(query, matrix.scores) for matrix in (close, expected)]
        assert np.corrcoef(vectors)[0, 1] > 0.99


def test_early_convergence_gives_the_last_matrix(store, families):
    family = Candidates(families[:4], 10_000)
    short, long = (PsiBlast(store, count).matrix(families[0], family) for count in (3, 9))
    assert long.has_hits
    assert np.array_equal(short.scores, long.scores)


@pytest.mark.parametrize("subjects", [[], ["PPGPPGPPGPPGPPG"]])
def test_a_protein_without_hits_gets_flagged_substitution_rows(store, subjects):
    scores, has_hits = PsiBlast(store).matrix("WAX", Candidates(subjects, 10**6))
    assert not has_hits
    assert (scores[0].max(), scores[1, 0], scores[2, 0]) == (11, 4, 0)


def test_odd_and_very_long_proteins_give_finite_features(store, families):
    giant = "".join(np.random.default_rng(1).choice(list("ARNDCQEGHILKMFPSTWYV"), 34_000))
    for sequence in ("MK", "XXXXXXXX", families[0] + "UXBZOJ", giant):
        matrix = PsiBlast(store).matrix(sequence, Candidates([sequence[:300]], 10**6))
        assert np.isfinite(pssm_vector(sequence, matrix.scores)).all()
    assert matrix.has_hits


def test_the_vector_sums_rows_by_residue():
    scores = np.array([[3] * 20, [-3] * 20, [6] * 20], np.int8)
    vector = pssm_vector("ARA", scores).reshape(20, 20)
    assert vector[:3, 0] == pytest.approx([1 / (1 + np.exp(-3)), 1 / (1 + np.exp(1)), 0.5])


def test_scores_that_touch_are_read_and_a_cut_matrix_is_refused():
    row = "    1 M   -10-11" + "  1" * 18 + "  0" * 20 + "  0.5 inf\n"
    assert parse_pssm(row + "K Lambda\n", 1)[0, :3].tolist() == [-10, -11, 1]
    with pytest.raises(SplicewiseError, match="incomplete matrix"):
        parse_pssm(row, 1)


def test_a_stored_matrix_is_computed_again_only_if_damaged(store, families, monkeypatch):
    calls = []
    monkeypatch.setattr(pssm, "run_psiblast", lambda *a: calls.append(a) or run_psiblast(*a))
    family = Candidates(families[:4], 10_000)
    first = PsiBlast(store).matrix(families[0], family)
    (file,) = store.folder.rglob("*.npz")
    whole = file.read_bytes()
    for content, runs in ((whole, 1), (whole[:-40], 2), (whole[:99] + b"????" + whole[103:], 3)):
        file.write_bytes(content)
        again = PsiBlast(Store(store.folder)).matrix(families[0], family)
        assert np.array_equal(again.scores, first.scores)
        assert len(calls) == runs
    PsiBlast(store).matrix(families[0], Candidates(families[:3], 10_000))
    assert len(calls) == 4


def test_a_failing_or_missing_program_is_named(store):
    with pytest.raises(SplicewiseError, match="psiblast failed with status"):
        run_program("psiblast", "-query", "absent.fa", cost=Cost())
    with pytest.raises(SplicewiseError, match="not on PATH"):
        run_program("psiblast-absent", cost=Cost())
