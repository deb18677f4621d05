import numpy as np
import pytest

from splicewise.formats.dna import N, encode, reverse_complement
from splicewise.sites.explain import explain_site
from splicewise.sites.models.registry import SHORT_MODELS, load_model


@pytest.mark.parametrize("name", ["deep", "context", *SHORT_MODELS])
@pytest.mark.parametrize(("site", "junction"), [("acceptor", 301), ("donor", 540)])
def test_changes_are_those_of_rescoring_the_whole_sequence(exon, name, site, junction):
    model, bases = load_model(name), encode(exon)
    why = explain_site(bases, junction, site, model=model)
    assert why.score == pytest.approx(model.score_at(site, bases, [junction])[0], abs=1e-3)

    changes = dict(zip(junction + why.positions - (why.positions > 0), why.changes, strict=True))
    for index in [*range(0, 900, 23), *range(junction - 21, junction + 9)]:
        if name == "deep" and index not in changes:
            continue
        mutant = bases.copy()
        mutant[index] = base = (bases[index] + 1 + index % 3) % 4
        expected = model.score_at(site, mutant, [junction])[0] - why.score
        assert changes.get(index, np.zeros(4))[base] == pytest.approx(expected, abs=1e-3)

    mirrored = explain_site(reverse_complement(bases), 900 - junction, site, "-", model)
    np.testing.assert_array_equal(mirrored.changes, why.changes)


def test_a_short_sequence_with_an_n_is_explained_as_far_as_it_goes(exon):
    why = explain_site(encode(exon[500:510] + "N" + exon[511:560]), 40, "donor")
    assert why.positions[[0, -1]].tolist() == [-40, 20]
    assert np.isnan(why.contributions).tolist() == (why.bases == N).tolist()


def test_the_api_gives_null_for_an_n(ask, exon):
    why = ask("explain", sequence=exon[500:510] + "N" + exon[511:560], junction=40, site="donor")
    assert (why.json()["contributions"][10], why.json()["changes"][10]) == (None, [None] * 4)
