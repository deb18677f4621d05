import pytest

from splicewise.errors import DataError
from splicewise.genome.contigs import ContigMatcher, match_contigs


def test_conventions_match_in_both_directions():
    assert match_contigs(["1", "MT", "chr2"], ["chr1", "chrM", "Chr2"], "a", "b") == {
        "1": "chr1",
        "MT": "chrM",
        "chr2": "Chr2",
    }


def test_exact_name_wins_and_an_ambiguous_one_is_not_guessed():
    matcher = ContigMatcher(["1", "chr1"])
    assert [matcher.find(name) for name in ("1", "chr1", "Chr1")] == ["1", "chr1", None]


def test_no_match_shows_names_from_both_files():
    with pytest.raises(DataError, match=r"a\.gtf \(such as NC_1\) .* b\.fa \(such as 1, 2\)"):
        match_contigs(["NC_1"], ["1", "2"], "a.gtf", "b.fa")
