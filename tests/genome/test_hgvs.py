"""Names to alleles, on a small gene and its mirror image, and on the bundled genes."""

import csv
import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.builds import open_reference
from splicewise.genome.hgvs import resolve
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import read_transcripts

DEMO = Path(__file__).parents[2] / "resources" / "demo"
# Exons are in upper case. The CDS runs from the ATG at 8 to the TAA that ends at 36.
FORWARD = "ctgac" + "GCATGGCC" + "gtaagttttcag" + "AAGCTGCATAAGC" + "tcgat"
REVERSE = decode(reverse_complement(encode(FORWARD)))
GENOME = Genome({"chr1": FORWARD, "chr2": REVERSE})


def gtf(contig, strand, gene, name, rows, extra=""):
    return "".join(
        f"{contig}\t.\t{kind}\t{start}\t{end}\t.\t{strand}\t0\t"
        f'gene_id "{gene}"; transcript_id "{name}"; gene_name "{gene}";{extra}\n'
        for kind, start, end in rows
    )


EXONS = [("exon", 6, 13), ("exon", 26, 38)]
ROWS = [*EXONS, ("CDS", 8, 13), ("CDS", 26, 33), ("stop_codon", 34, 36)]
MIRRORED = [(kind, 44 - end, 44 - start) for kind, start, end in ROWS]
NOTE = ' note "The RefSeq transcript has 1 non-frameshifting indel compared to this sequence";'
GENES = read_transcripts(
    (
        gtf("chr1", "+", "ONE", "NM_000001.2", ROWS, ' tag "MANE Select";')
        + gtf("chr1", "+", "ONE", "NR_000003.1", EXONS)
        + gtf("chr1", "+", "ONE", "NM_000004.1", ROWS, NOTE)
        + gtf("chr2", "-", "TWO", "NM_000002.1", MIRRORED)
    ).encode()
)
CHANGES = {
    "c.1A>G": (8, "A", "G"),
    "c.-2G>T": (6, "G", "T"),
    "c.-4A>T": (4, "A", "T"),
    "c.*1G>A": (37, "G", "A"),
    "c.*4C>A": (40, "C", "A"),
    "c.6+1G>A": (14, "G", "A"),
    "c.7-2A>G": (24, "A", "G"),
    "c.6+11A>G": (24, "A", "G"),
    "c.7-4del": (18, "GT", "G"),
    "c.7-5_7-4delTT": (18, "GTT", "G"),
    "c.7-5_7-4del2": (18, "GTT", "G"),
    "c.7-4dupT": (18, "G", "GT"),
    "c.6_6+2del": (12, "CCGT", "C"),
    "c.2_3insCC": (9, "T", "TCC"),
    "c.2_3insC[2]": (9, "T", "TCC"),
    "c.2_3ins[C;1_2]": (6, "G", "GCAT"),
    "c.1_3delinsCC": (8, "ATG", "CC"),
    "c.1_3delATGinsCC": (8, "ATG", "CC"),
    "c.1_3inv": (8, "ATG", "CAT"),
    "n.3A>G": (8, "A", "G"),
    "n.8+1G>A": (14, "G", "A"),
}


def edited(allele, genome=GENOME):
    bases = decode(genome.fetch(allele.contig))
    before, rest = bases[: allele.position - 1], bases[allele.position - 1 :]
    assert rest.startswith(allele.ref)
    return before + allele.alt + rest[len(allele.ref) :]


@pytest.mark.parametrize(("change", "expected"), CHANGES.items())
def test_each_kind_of_change_on_both_strands(change, expected):
    forward = resolve(f"NM_000001.2:{change}", GENES, GENOME)
    assert forward == ("chr1", *expected, 0, "scored", "")
    reverse = resolve(f"NM_000002.1:{change}", GENES, GENOME)
    assert decode(reverse_complement(encode(edited(reverse)))) == edited(forward)


@pytest.mark.parametrize(
    "name",
    [
        "NM_000001:c.7-2A>G",
        "NM_000001.2(ONE):c.7-2A>G (p.?)",
        "NM_000001.2(FORMER):c.7-2A>G",
        "NC_000001.11(NM_000001.2):c.7-2A>G",
        "ONE:c.7-2A>G",
        "one c.7-2a>g",
        "ONE (NM_000001.2) c.7-2A>G, p.(Lys3Glu), heterozygous",
        "ONE:NM_000001:exon2:c.7-2A>G",
        "NM_000001.2c.7-2A>G",
        " NM 000001.2 : C. 7 \u2212 2 A > G\u00a0",
        "NM_000001.2:c.7\u20132A&gt;G.",
        "NM_000001.2:c.7-2A->G r.(spl?)",
        "NM_000001.2:c.[7-2A>G]",
        "NM_000001.2:c.7-2A>G het",
    ],
)
def test_names_as_reports_have_them(name):
    assert resolve(name, GENES, GENOME) == ("chr1", 24, "A", "G", 0, "scored", "")


@pytest.mark.parametrize(
    "name",
    [
        *("chr1-24-A-G", "1:24:A:G", "1 24 a g", "chr1:24 A>G", "chr1:24A>G", "1_24_A/G"),
        *("chr1:0,024 A > G", "chr1:g.24A>G", "NC_000001.11:g.24A>G", "Chr1(GRCh38):g.24A>G"),
    ],
)
def test_genomic_names_need_no_annotation(name):
    assert resolve(name, None, GENOME) == ("chr1", 24, "A", "G", -1, "scored", "")


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("", "unreadable_name", "Expected a name"),
        ("c.1A>G", "unreadable_name", "lacks its reference"),
        ("rs123", "unreadable_name", "database"),
        ("NC_000001.11:23:A:G", "unreadable_name", "SPDI"),
        ("ONE:c.1 1T>G", "unreadable_name", "space"),
        ("ONE:c.0A>G", "unreadable_name", "position 0"),
        ("ONE:c.1234567890123del", "unreadable_name", "digits"),
        ("ONE:c.3_1del", "unreadable_name", "comes after"),
        ("ONE:c.1_3insA", "unreadable_name", "two bases around"),
        ("ONE:c.6_7insA", "unreadable_name", "two bases around"),
        ("ONE:c.1A>R", "unreadable_name", "A, C, G"),
        ("chr1:g.5+1del", "unreadable_name", "plain number"),
        ("ONE:p.Met1Val", "unsupported_change", "protein"),
        ("ONE:c.[1A>G;3del]", "unsupported_change", "several"),
        ("ONE:c.1A>G (p.?); c.3del", "unsupported_change", "more than one"),
        ("ONE:c.(?_-1)_(6+1_7-1)del", "unsupported_change", "open"),
        ("ONE:c.7-?_9del", "unsupported_change", "open"),
        ("ONE:c.1_2ins5", "unsupported_change", "inserted bases"),
        ("ONE:c.1_2insA[999999999]", "too_long", "10,000,000"),
        ("ONE:c.1A>A", "no_change", "as they are"),
        ("ONE:c.1A=", "no_change", "nothing changes"),
        ("NM_000009.1(ONE):c.1A>G", "unknown_transcript", "NM_000009.1"),
        ("LRG_1t1:c.1A>G", "unknown_transcript", "LRG_1t1"),
        ("NM_000001.1:n.3A>G", "unknown_transcript", "move between versions"),
        ("NM_000001.2(TWO):c.1A>G", "gene_mismatch", "belongs to ONE"),
        ("NM_000004.1:c.1A>G", "transcript_differs_from_genome", "g. name"),
        ("NR_000003.1:c.1A>G", "no_coding_sequence", "n. positions"),
        ("ONE:c.18A>G", "outside_transcript", "c.17"),
        ("ONE:c.5+1G>A", "not_exon_boundary", "follows c.5"),
        ("TWO:c.6-1G>A", "not_exon_boundary", "precedes c.6"),
        ("ONE:c.*2+1T>A", "not_exon_boundary", "follows c.*2"),
        ("ONE:c.6+13A>G", "outside_intron", "12 bases"),
        ("TWO:c.1C>G", "ref_mismatch", "has A at c.1"),
        ("NM_000001.1:c.1C>G", "ref_mismatch", "NM_000001.2"),
        ("ONE:c.1_2delAA", "ref_mismatch", "has AT"),
        ("ONE:c.1_2dup3", "ref_mismatch", "spans 2"),
        ("chr1-24-C-G", "ref_mismatch", "check the build"),
        ("chr9-24-A-G", "unknown_contig", "chr9"),
        ("chr1-44-A-G", "outside_contig", "43 bases"),
        ("chr1-0-A-G", "outside_contig", "43 bases"),
    ],
)
def test_a_name_that_gives_no_allele_says_why(name, status, words):
    allele = resolve(name, GENES, GENOME)
    assert (allele.status, allele.placed) == (status, False)
    assert words in allele.reason


def test_another_version_is_placed_and_named():
    allele = resolve("NM_000001.1:c.1A>G", GENES, GENOME)
    assert allele[:6] == ("chr1", 8, "A", "G", 0, "other_transcript_version")
    assert "placed on NM_000001.2" in allele.reason


@pytest.mark.parametrize("name", ["NC_000016.9:g.5A>G", "chr16(GRCh37):g.5A>G", "16-5-A-G (hg19)"])
def test_a_name_of_another_build_is_refused_before_any_download(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SPLICEWISE_MIRROR", str(tmp_path))
    genome, _ = open_reference("GRCh38", GENES)
    assert resolve(name, None, genome).status == "other_build"


def test_hg19s_mitochondrion_is_not_the_revised_one():
    genome = Genome({"chrM": "A" * 16_571})
    assert resolve("NC_012920.1:m.5A>G", None, genome).status == "other_build"
    assert resolve("chrM-5-A-G", None, genome).placed


def test_indels_shift_left_through_a_long_repeat_and_to_a_contigs_start():
    genome = Genome({"a": "G" + "CA" * 400 + "T", "b": "TTTG"})
    assert resolve("a:g.800_801del", None, genome)[1:4] == (1, "GCA", "G")
    assert resolve("b:g.3del", None, genome)[1:4] == (1, "TT", "T")


@given(st.text("ACGT0123_+-*>()[];?. delinsupv", max_size=14))
def test_no_text_raises_or_gives_an_allele_that_the_genome_lacks(change):
    allele = resolve(f"TWO:c.{change}", GENES, GENOME)
    assert edited(allele) != REVERSE if allele.placed else allele.reason.endswith(".")


def test_the_first_intron_bases_of_real_genes_on_either_strand():
    genome, genes = open_reference(DEMO / "chrX_excerpt.fa.gz", DEMO / "chrX_excerpt.bed.gz")
    genes = replace(genes, ids=[f"NR_{at}" for at in range(len(genes))])
    assert set(genes.strand) == {1, -1}
    for transcript in genes:
        ends = np.diff(transcript.exons).ravel()[:: transcript.strand].cumsum()
        for end, donor in zip(ends[:3], transcript.donors[:: transcript.strand], strict=False):
            allele = resolve(f"{transcript.name}:n.{end}+1delinsN", genes, genome)
            assert allele.position == donor + (transcript.strand > 0)


def test_published_names_give_the_published_alleles(mirror, samples, tmp_path, monkeypatch):
    monkeypatch.setenv("SPLICEWISE_CACHE", str(tmp_path))
    genome, genes = open_reference("GRCh38")
    with gzip.open(samples / "variant_benchmarks.tsv.gz", "rt") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["set"] == "clinical"]

    def haplotype(contig, position, ref, alt, around):
        before = genome.fetch(contig, around - 3000, position - 1)
        after = genome.fetch(contig, position - 1 + len(ref), around + 3000)
        return contig, decode(before) + alt + decode(after)

    right = []
    for row in rows:
        if row["contig"] in ("chr13", "chr16", "chr17"):  # BRCA1 and BRCA2 have most of the names
            allele, position = resolve(row["name"], genes, genome), int(row["position"])
            if allele.status != "unknown_transcript":
                published = haplotype(row["contig"], position, row["ref"], row["alt"], position)
                right.append(allele.placed and haplotype(*allele[:4], position) == published)
    assert len(right) > 500
    assert all(right)
