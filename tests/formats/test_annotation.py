import gzip
from io import StringIO
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.formats.annotation import lines, read_annotation, read_features


def introns(annotation):
    rows = annotation.introns
    return sorted(
        (annotation.contigs[contig], start, end, strand, annotation.transcripts[transcript])
        for contig, start, end, strand, transcript in zip(
            rows.contig, rows.start, rows.end, rows.strand, rows.transcript, strict=True
        )
    )


def read(*rows):
    return read_features(StringIO("\n".join(rows)))


def gff(kind, start, end, attributes, strand="+", contig="c"):
    return f"{contig}\tx\t{kind}\t{start}\t{end}\t.\t{strand}\t.\t{attributes}"


def as_bed(name, contig, strand, exons):
    start, end = exons[0][0], exons[-1][1]
    sizes = ",".join(str(b - a) for a, b in exons)
    offsets = ",".join(str(a - start) for a, _ in exons)
    row = (contig, start, end, name, 0, strand, start, end, 0, len(exons), sizes, offsets + ",")
    return ["\t".join(map(str, row))]


def as_gtf(name, contig, strand, exons):
    attributes = f'gene_id "g{name}"; transcript_id "{name}";'
    return [gff("exon", a + 1, b, attributes, strand, contig) for a, b in exons]


def as_gff3(name, contig, strand, exons):
    parent = gff("mRNA", exons[0][0] + 1, exons[-1][1], f"ID={name};Parent=g{name}", strand, contig)
    return [parent] + [gff("exon", a + 1, b, f"Parent={name}", strand, contig) for a, b in exons]


WRITERS = [as_bed, as_gtf, as_gff3]
transcripts = st.tuples(
    st.sampled_from(["1", "chrX"]),
    st.sampled_from("+-"),
    st.lists(st.tuples(st.integers(1, 300), st.integers(1, 300)), min_size=1, max_size=4),
)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(transcripts, min_size=1, max_size=5), st.randoms(use_true_random=False))
def test_every_format_gives_the_same_introns_in_any_order(drawn, random):
    genes, expected = [], []
    for number, (contig, strand, steps) in enumerate(drawn):
        cuts = list(accumulate(step for pair in steps for step in pair))
        exons = list(zip(cuts[::2], cuts[1::2], strict=True))
        genes.append((f"t{number}", contig, strand, exons))
        sign = 1 if strand == "+" else -1
        expected += [(contig, a[1], b[0], sign, f"t{number}") for a, b in pairwise(exons)]
    for write in WRITERS:
        rows = [row for gene in genes for row in write(*gene)]
        random.shuffle(rows)
        assert introns(read(*rows)) == sorted(expected)


GENE = ("t", "c", "-", [(10, 20), (30, 40), (50, 60)])
INTRONS = [("c", 20, 30, -1, "t"), ("c", 40, 50, -1, "t")]


def as_spreadsheet(text):
    def quote(field):
        return '"' + field.replace('"', '""') + '"' if '"' in field or "," in field else field

    return "\n".join("\t".join(map(quote, row.split("\t"))) for row in text.splitlines())


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\t\n\n\t\t\n").encode(),
        lambda text: text.replace("\t", "  ").encode(),
        lambda text: text.replace("\t", " \t ").encode(),
        lambda text: ("browser position c:1-9\ntrack name=x\n# note\n" + text).encode(),
        lambda text: ("chrom\tchromStart\tchromEnd\tname\n" + text).encode(),
        lambda text: (text + text).encode(),
        lambda text: as_spreadsheet(text).encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them(write, save, tmp_path):
    path = tmp_path / "genes"
    path.write_bytes(save("\n".join(write(*GENE)) + "\n"))
    assert sorted(set(introns(read_annotation(path)))) == INTRONS


@pytest.mark.parametrize("write", WRITERS)
def test_result_and_line_numbers_do_not_depend_on_block_size(write, monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_SIZE", 5)
    rows = ["# a comment", "", *write(*GENE), "", "# another"]
    assert introns(read(*rows)) == INTRONS
    with pytest.raises(DataError, match=f"line {len(rows) + 1}:"):
        read(*rows, "broken")


def test_gff3_shared_exons_escapes_and_sequence():
    annotation = read(
        "##gff-version 3",
        gff("gene", 1, 90, "ID=g;Name=A%3BB", contig="c%7C1"),
        gff("mRNA", 1, 90, "ID=t%2C1;Parent=g", contig="c%7C1"),
        gff("mRNA", 1, 90, "ID=t2;Parent=g", contig="c%7C1"),
        gff("exon", 1, 10, "Parent=t%2C1,t2", contig="c%7C1"),
        gff("SO:0000147", 21, 30, "Note=x;Parent=t%2C1", contig="c%7C1"),
        gff("exon", 41, 90, "Parent=t2", contig="c%7C1"),
        gff("CDS", 1, 10, "Parent=t2,protein", contig="c%7C1"),
        "##FASTA",
        ">c",
        "ACGT",
    )
    assert introns(annotation) == [("c|1", 10, 20, 1, "t,1"), ("c|1", 10, 40, 1, "t2")]
    assert annotation.transcripts == ["t,1", "t2"]
    assert (annotation.genes, annotation.gene_names) == (["g"], ["A;B"])


def test_transcript_without_exon_rows_is_built_from_its_parts():
    parts = [("5UTR", 1, 10), ("CDS", 11, 20), ("CDS", 41, 50), ("stop_codon", 51, 53)]
    annotation = read(*(gff(*part, 'transcript_id "t"') for part in parts))
    assert introns(annotation) == [("c", 20, 40, 1, "t")]
    assert annotation.exons.end.tolist() == [20, 53]


def test_gff3_rows_without_a_parent():
    annotation = read(gff("CDS", 1, 9, "ID=p"), gff("CDS", 21, 29, "ID=p"), gff("exon", 5, 8, "."))
    assert introns(annotation) == [("c", 9, 20, 1, "p")]
    assert annotation.lone.tolist() == [False, True]


@pytest.mark.parametrize("group", ["t", "t; Note x", "ID=e;transcript_id=t"])
def test_older_ways_to_group_exons(group):
    annotation = read(gff("exon", 1, 9, group), gff("exon", 21, 29, group))
    assert introns(annotation) == [("c", 9, 20, 1, "t")]


def test_one_name_on_two_contigs_is_two_genes():
    annotation = read(
        *as_gtf("t", "X", "+", [(0, 9), (20, 29)]), *as_gtf("t", "Y", "+", [(40, 49)])
    )
    assert introns(annotation) == [("X", 9, 20, 1, "t")]
    assert annotation.gene.tolist() == [0, 1]


def test_gtf_keys_match_whole_words():
    attributes = 'ref_gene_id "no"; old_transcript_id "no"; transcript_id t; gene_id "a;b";'
    annotation = read(gff("exon", 1, 9, attributes + ' gene_name "TP53";'))
    assert annotation.transcripts == ["t"]
    assert (annotation.genes, annotation.gene_names) == (["a;b"], ["TP53"])


def test_positions_as_r_and_pandas_write_them():
    exons = read("c\t1e+05\t100200.0", "c\t7\t1.2e+07").exons
    assert (exons.start.tolist(), exons.end.tolist()) == ([100_000, 7], [100_200, 12_000_000])


def test_star_junctions_are_one_based_introns():
    annotation = read("c\t11\t20\t2\t2\t0\t5\t0\t30", "c\t31\t40\t0\t0\t0\t5\t0\t30")
    assert introns(annotation) == [("c", 10, 20, -1, "line1"), ("c", 30, 40, 0, "line2")]
    with pytest.raises(DataError, match="no transcripts"):
        read_annotation(StringIO("c\t11\t20\t2\t2\t0\t5\t0\t30"))


def test_mzef_coordinates_with_and_without_spaces():
    exons = read(
        " Internal coding exons predicted by MZEF",
        " File_Name: a.fa  Sequence_length: 19002  G+C_content: 0.350",
        "   Coordinates    P     Fr1   Fr2   Fr3  Orf   3ss   Cds   5ss",
        "  1596 -  1682 1.000 0.4 0.5 0.4 212 0.5 0.5 0.6",
        "10001-10100 0.548 0.4 0.5 0.4 212 0.5 0.5 0.6",
        "300 - 201 0.548 0.4 0.5 0.4 212 0.5 0.5 0.6",
    ).exons
    assert exons.start.tolist() == [1595, 10000, 200]
    assert exons.end.tolist() == [1682, 10100, 300]
    assert exons.strand.tolist() == [0, 0, -1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([""], "holds no features"),
        ([">chr1", "ACGT"], "line 1: .* looks like FASTA"),
        (["c\t1\t9", "c\t1e3\t2000"], "line 2: the start is '1e3'"),
        (["c\t1.23457e+08\t2e+09"], "the start is '1.23457e"),
        (["c\t1.000\t2000"], "the start is '1.000'"),
        (["c\t-1\t9"], "line 1: the start is '-1'"),
        (["c\t9\t1"], "line 1: 9 to 1 holds no base"),
        (["c\t1\t9\tx\t0\tplus"], "the strand is 'plus'"),
        (["c\t1\t9\t-"], "the strand is in column 4 or 5"),
        (["c\t0\t9\tx\t0\t+\t0\t0\t0\t3\t2,2\t0,7"], "blockCount is '3'"),
        (["c\t10\t19\tx\t0\t+\t0\t0\t0\t2\t2,2\t10,17"], "counted from the row's start"),
        (["c\t1\t9", *as_bed(*GENE)], "line 2: this row has BED12 blocks"),
        ([*as_bed(*GENE), "c\t1\t9"], "line 2: this row lacks the BED12 blocks"),
        ([gff("exon", 0, 9, "Parent=t")], "the start is '0'.*counted from 1"),
        ([gff("exon", 1, 9, 'gene_id "g";')], "has no transcript_id"),
        ([gff("gene", 1, 9, "ID=g")], "no exon or CDS rows"),
        ([gff("exon", 1, 9, "Parent=t"), "c\tx\texon\t1"], "line 2: expected 9"),
        (["1 - 9 0.5", "20 to 30"], "line 2: found '20 to 30'"),
    ],
)
def test_bad_input_names_the_line_and_the_cause(rows, message):
    with pytest.raises(DataError, match=message):
        read(*rows)
