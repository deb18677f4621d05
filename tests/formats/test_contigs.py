import pytest

from splicewise.errors import DataError
from splicewise.genome.contigs import BuildMismatchError, ContigMatcher, genome_build, match_contigs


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


def test_refseq_names_match_in_both_directions():
    refseq = ["NC_000016.10", "NC_000023.11", "NC_000024.10", "NC_012920.1"]
    ucsc = ["chr16", "chrX", "chrY", "chrM"]
    assert list(match_contigs(refseq, ucsc, "a", "b").values()) == ucsc
    assert list(match_contigs(["16", "X", "Y", "MT"], refseq, "a", "b").values()) == refseq
    assert ContigMatcher(refseq).find("NC_000016") == "NC_000016.10"


def test_other_accessions_match_only_in_the_same_version():
    matcher = ContigMatcher(["1", "NC_000067.7"])  # mouse chromosome 1
    assert [matcher.find(name) for name in ("NC_000067.7", "NC_000067.6")] == ["NC_000067.7", None]


@pytest.mark.parametrize(
    ("name", "genome", "message"),
    [
        ("NC_000016.9", {"chr16": 90_338_345}, r"a\.gtf belongs to GRCh37.* b\.fa .* GRCh38"),
        ("NC_000020.11", {"20": 63_025_520}, "GRCh38, but 20 in .* GRCh37"),
        ("NC_000016.9", {"NC_000016.10": 500}, "GRCh37, but NC_000016.10 in .* GRCh38"),
        ("NC_000016.8", {"16": 90_354_753}, "before GRCh37"),
    ],
)
def test_the_version_catches_another_build(name, genome, message):
    with pytest.raises(BuildMismatchError, match=message):
        match_contigs([name], genome, "a.gtf", "b.fa")


def test_a_genome_tells_its_build_only_by_whole_chromosomes():
    assert genome_build({"chr16": 90_338_345, "chrX": 1000, "chrM": 16_569}) == "GRCh38"
    assert genome_build({"20": 63_025_520}) == "GRCh37"
    assert genome_build({"chr16": 1000}) is None
    assert ContigMatcher({"chr16": 1000}).find("NC_000016.9") == "chr16"
