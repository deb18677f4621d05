import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.formats.dna import decode, reverse_complement
from splicewise.genome import transcript_index
from splicewise.genome.fit import check_fit
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts, read_transcripts

DEMO = Path(__file__).parents[2] / "resources" / "demo"


def gtf(name, exons=((0, 90),), cds=(), gene="G", contig="chr1", more=""):
    attributes = f'gene_id "{gene}"; transcript_id "{name}"; {more}'
    rows = [("exon", *each) for each in exons] + [("CDS", *each) for each in cds]
    return "".join(f"{contig}\tx\t{k}\t{a + 1}\t{b}\t.\t+\t0\t{attributes}\n" for k, a, b in rows)


def read(*parts):
    return read_transcripts("".join(parts).encode())


def described(transcripts):
    return [vars(each) | {"exons": each.exons.tolist()} for each in transcripts]


def test_the_main_transcript_is_chosen_by_tag_then_cds_then_length():
    ranked = [
        gtf("mane", [(0, 10)], more='tag "MANE Select";'),
        gtf("canonical", [(0, 20)], more='tag "basic"; tag "Ensembl_canonical";'),
        gtf("long_cds", [(0, 30)], [(0, 30)]),
        gtf("wide_cds", [(0, 9), (80, 89)], [(0, 9), (80, 89)]),
        gtf("long", [(0, 500)]),
        gtf("wide", [(0, 9), (900, 909)]),
    ]
    for at, best in enumerate(["mane", "canonical", "long_cds", "wide_cds", "long", "wide"]):
        found = read(*reversed(ranked[at:]), gtf("other", gene="H"))
        assert found.select(found.main).ids == [best, "other"]
        assert found[found.find("G")[0]].id == best


def test_exons_that_share_a_name_are_all_main():
    found = read("c\t0\t9\tx\t0\t+\n", "c\t20\t99\tx\t0\t+\n")
    assert found.main.tolist() == found.lone.tolist() == [True, True]


def test_find_puts_the_primary_assembly_first_and_never_swaps_versions():
    found = read(
        gtf("NM_1.2_1", contig="NT_187610.1", gene="C1orf2_1", more='gene "C1orf2";'),
        gtf("NM_1.2_2", contig="NC_000024.10", gene="C1orf2_2", more='gene "C1orf2";'),
        gtf("NM_1.2", contig="NC_000023.11", gene="C1orf2"),
        gtf("AT1G01010.1", gene="dl"),
        gtf("AT1G01010.2", gene="Dl"),
    )
    for name in ("NM_1", "NM_1.2", "nm_1.2", "C1orf2", "C1ORF2"):
        assert found.find(name).tolist() == [2, 1, 0]
    assert found.find("NM_1.3").size == found.find("nothing").size == 0
    assert found.find("AT1G01010.2").tolist() == found.find("Dl").tolist() == [4]
    assert found.find("C1orf2_1").tolist() == [0]


spans = st.tuples(st.integers(0, 1), st.integers(0, 300), st.integers(0, 300))


@given(st.lists(spans, min_size=1, max_size=12), st.lists(spans, max_size=12))
def test_overlapping_equals_comparing_every_pair(rows, queries):
    found = read(*(f"c{contig}\t{start}\t{start + size + 1}\n" for contig, start, size in rows))
    ranges = [(code - 1, at - 20, at - 20 + n) for _, at, n in queries for code in range(4)]
    expected = [
        (i, j)
        for i, (code, start, end) in enumerate(ranges)
        for j in range(len(found))
        if code == found.contig[j] and start < found.end[j] and found.start[j] < end
    ]
    pairs = found.overlapping(*np.array(ranges).reshape(-1, 3).T)
    assert list(zip(*pairs, strict=True)) == expected


def test_on_genome_renames_and_drops_contigs():
    exons = [(0, 9), (20, 29)]
    found = read(gtf("a", contig="chr2"), gtf("b", exons, [(3, 9)]), gtf("c", contig="1"))
    placed = found.on_genome(Genome({"1": "ACGT"}))
    assert placed.contigs == ["1"]
    assert described(placed) == [each | {"contig": "1"} for each in described(found)[1:]]
    assert [each.tolist() for each in placed.introns()] == [[0], [9], [20]]
    with pytest.raises(DataError, match="no contig"):
        found.on_genome(Genome({"other": "ACGT"}))


@pytest.fixture
def large(tmp_path, monkeypatch):
    monkeypatch.setenv("SPLICEWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(transcript_index, "SMALLEST", 0)
    path = tmp_path / "genes.gtf"
    path.write_text(gtf("NM_1.2", cds=[(3, 9)], gene="Gé", more='tag "MANE Select";') + gtf("b"))
    return path


def test_the_index_gives_the_same_transcripts_without_polars(large, monkeypatch):
    parsed = described(read_transcripts(large))
    monkeypatch.delattr(Transcripts, "from_annotation")
    assert described(read_transcripts(large)) == parsed
    program = (
        "import sys; from splicewise.genome import transcripts, transcript_index;"
        "transcript_index.SMALLEST = 0; transcripts.read_transcripts(sys.argv[1]);"
        "sys.exit('polars' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, large], check=True)


def test_a_changed_file_or_a_damaged_index_is_read_again(large):
    read_transcripts(large)
    large.write_text(large.read_text().replace("NM_1.2", "NM_1.3"))
    assert read_transcripts(large)[0].name == "NM_1.3"
    (index,) = large.parent.glob("cache/*/*.npz")
    for size in (index.stat().st_size // 2, 0):
        os.truncate(index, size)
        assert read_transcripts(large)[0].name == "NM_1.3"


def test_a_cache_that_cannot_be_written_means_no_index(large, monkeypatch):
    monkeypatch.setenv("SPLICEWISE_CACHE", str(large / "under a file"))
    assert len(read_transcripts(large)) == 2


def test_old_indexes_make_way(large, monkeypatch):
    monkeypatch.setattr(transcript_index, "KEPT", 2)
    for name in "abc":
        large = large.rename(large.with_name(name))
        read_transcripts(large)
    assert len(list(large.parent.glob("cache/*/*"))) == 2


@pytest.fixture(scope="module")
def demo():
    return read_transcripts(DEMO / "chrX_excerpt.bed.gz"), Genome(DEMO / "chrX_excerpt.fa.gz")


def test_real_genes_fit_their_genome_even_if_it_is_masked_or_short(demo):
    genes, genome = demo
    check_fit(genes, genome)
    first, *others = genes.contigs
    sequences = dict.fromkeys(others[:20], "N" * 50_000) | dict.fromkeys(others[20:], "A")
    check_fit(genes, Genome(sequences | {first: decode(genome.fetch(first))}))


@pytest.mark.parametrize("change", [lambda bases: bases[7:], reverse_complement])
def test_another_build_is_refused_on_the_contigs_asked_for(demo, change):
    genes, genome = demo
    good, bad = genes.contigs[:2]
    mixed = Genome({good: decode(genome.fetch(good)), bad: decode(change(genome.fetch(bad)))})
    check_fit(genes, mixed, [good])
    with pytest.raises(DataError, match=r"only \d+ of \d+ introns .* another build"):
        check_fit(genes, mixed, [bad])


def test_genes_past_the_end_of_the_genome_are_refused(demo):
    with pytest.raises(DataError, match="past the ends"):
        check_fit(demo[0], Genome({demo[0].contigs[0]: "ACGT"}))


def test_refseq_and_ensembl_agree_with_the_published_proteins(mirror, samples):
    refseq = read_transcripts(mirror / "GCF_000001405.40_GRCh38.p14_genomic.gtf.gz")
    tsc2 = refseq[refseq.find("TSC2")[0]]
    assert (tsc2.name, len(tsc2.exons), tsc2.cds_length) == ("NM_000548.5", 42, 3 * 1808)
    assert "differs_by_indels" in refseq[refseq.find("NM_178167.4")[0]].tags
    ensembl = read_transcripts(samples / "Homo_sapiens.Chr19.Ensembl_91.gff3.gz")
    ldlr = ensembl[ensembl.find("ENST00000558518")[0]]
    assert (ldlr.gene, ldlr.gene_id, ldlr.cds_length) == ("LDLR", "ENSG00000130164", 3 * 861)
