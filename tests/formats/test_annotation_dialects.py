"""What each database's way of writing a transcript is read as."""

import csv
import gzip
from io import BytesIO, StringIO

import pysam
import pytest

from splicewise.errors import DataError
from splicewise.formats.annotation import lines, read_features
from splicewise.formats.annotation.rewrite import write_without
from splicewise.genome.transcripts import read_transcripts


def row(kind, start, end, attributes, strand="-", phase="."):
    return f"c\tx\t{kind}\t{start}\t{end}\t.\t{strand}\t{phase}\t{attributes}\n"


def table(text):
    return text.replace(" ", "\t") + "\n"


def read(*rows):
    return read_transcripts("".join(rows).encode())


# One transcript on the reverse strand. The second intron splits its stop codon.
EXONS = [[100, 200], [300, 400], [500, 600]]
CDS = (199, 522)


def gtf(attributes, on_transcript=""):
    parts = [("exon", a + 1, b) for a, b in EXONS]
    parts += [("CDS", 501, 522), ("CDS", 303, 400), ("stop_codon", 301, 302)]
    parts += [("stop_codon", 200, 200)]
    head = row("transcript", 101, 600, attributes + on_transcript)
    return head + "".join(row(*part, attributes) for part in parts)


def gff3(gene, transcript, parent):
    parts = [("exon", a + 1, b) for a, b in EXONS]
    parts += [("CDS", 501, 522), ("CDS", 301, 400), ("CDS", 200, 200)]
    heads = row("gene", 101, 600, gene) + row("mRNA", 101, 600, transcript)
    return heads + "".join(row(*part, f"Parent={parent};Name=part;version=9") for part in parts)


GENEPRED = "NM_1.2 c - 100 600 199 522 3 100,300,500, 200,400,600,"
DIALECTS = {
    "ncbi_gtf": row("gene", 101, 600, 'gene_id "ABC_1"; transcript_id ""; gene "ABC";')
    + gtf('gene_id "ABC_1"; transcript_id "NM_1.2"; gene "ABC"; gene_synonym "no";'),
    "ensembl_gtf": gtf(
        'gene_id "ENSG1"; gene_version "7"; transcript_id "ENST1"; transcript_version "2"; '
        'gene_name "ABC";'
    ),
    "gencode_gtf": gtf('gene_id "ENSG1.7"; transcript_id "ENST1.2_PAR_Y"; gene_name "ABC";'),
    "ncbi_gff3": gff3(
        "ID=gene-ABC;Name=ABC;gene=ABC",
        "ID=rna-NM_1.2-2;Parent=gene-ABC;Name=NM_1.2;gene=ABC;transcript_id=NM_1.2",
        "rna-NM_1.2-2",
    ),
    "ensembl_gff3": gff3(
        "ID=gene:ENSG1;Name=ABC;gene_id=ENSG1;version=7",
        "ID=transcript:ENST1;Parent=gene:ENSG1;Name=ABC-201;transcript_id=ENST1;version=2",
        "transcript:ENST1",
    ),
    "bed12": table("c 100 600 NM_1.2 0 - 199 522 0 3 100,100,100, 0,200,400,"),
    "genepred": table(GENEPRED),
    "extended": table(f"{GENEPRED} 0 ABC cmpl cmpl 2,1,0,"),
    "refgene": table(f"585 {GENEPRED} 0 ABC cmpl cmpl 2,1,0,"),
    "refflat": table(f"ABC {GENEPRED}"),
    "knowngene": table(f"{GENEPRED} Q96P48 uc001aaa.3"),
}
WITHOUT_SYMBOL = ("bed12", "genepred", "knowngene")


def as_spreadsheet(text):
    """Quoted, padded to one width, and in Windows' encoding."""
    rows = [line.split("\t") for line in ["# café", *text.splitlines()]]
    saved, width = StringIO(), max(map(len, rows))
    writer = csv.writer(saved, "excel-tab", quoting=csv.QUOTE_ALL)
    writer.writerows(cells + [""] * (width - len(cells)) for cells in rows)
    return saved.getvalue().encode("cp1252")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "save",
    [str.encode, as_spreadsheet, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")],
)
def test_every_dialect_gives_the_same_transcript(dialect, save, tmp_path):
    path = tmp_path / "genes"
    path.write_bytes(save(DIALECTS[dialect]))
    (found,) = read_transcripts(path)
    assert (found.exons.tolist(), found.strand, found.cds) == (EXONS, -1, CDS)
    assert (found.cds_length, found.cds_phase, found.tags) == (123, 0, set())
    assert found.name in ("NM_1.2", "ENST1.2")
    assert found.version == 2
    assert found.gene == (found.name if dialect in WITHOUT_SYMBOL else "ABC")


def test_a_transcript_may_span_blocks(monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_SIZE", 5)
    (found,) = read(gtf('gene_id "g"; transcript_id "t";', ' gene_name "ABC"; tag "MANE_Select";'))
    assert (found.exons.tolist(), found.cds) == (EXONS, CDS)
    assert (found.gene, found.tags) == ("ABC", {"mane_select"})


@pytest.mark.parametrize("mark", ["#", ""])
def test_tables_with_their_headers(mark):
    spliceai = "NAME CHROM STRAND TX_START TX_END EXON_START EXON_END"
    first, second = read(
        table(mark + spliceai),
        table("ONE c + 10 90 10, 90, checked"),
        table("ABC c - 100 600 100,300,500, 200,400,600,"),
    )
    assert (first.gene, first.exons.tolist()) == ("ONE", [[10, 90]])
    assert (second.gene, second.exons.tolist(), second.cds) == ("ABC", EXONS, None)
    refgene = (
        "bin name chrom strand txStart txEnd cdsStart cdsEnd exonCount exonStarts exonEnds "
        "score name2 cdsStartStat cdsEndStat exonFrames"
    )
    assert read(table(mark + refgene), DIALECTS["refgene"])[0].cds == CDS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("t c + 0 9 0 0 2 0, 9,", "line 2: expected a start and an end for each exon"),
        ("t c + 0 9 0 0 2 5,0, 9,3,", "line 2: expected exons in rising order"),
        ("t c + 0 9 x 0 1 0, 9,", "line 2: expected whole numbers for cdsStart"),
        ("t c + 0 9", "line 2: expected the exons' starts and ends"),
    ],
)
def test_a_bad_row_of_genepred_is_named(line, message):
    with pytest.raises(DataError, match=message):
        read(table(GENEPRED), table(line))


def test_gene_names_where_the_gene_is_unnamed_far_up_or_the_transcript_itself():
    found = read(
        row("ncRNA_gene", 1, 9, "ID=gene:ENSG2;gene_id=ENSG2"),
        row("lnc_RNA", 1, 9, "ID=transcript:ENST2;Parent=gene:ENSG2"),
        row("exon", 1, 9, "Parent=transcript:ENST2"),
        row("gene", 1, 9, "ID=gene-MIR1;Name=MIR1"),
        row("primary_transcript", 1, 9, "ID=rna-NR_1.1;Parent=gene-MIR1;Name=NR_1.1"),
        row("miRNA", 1, 9, "ID=rna-MIR1;Parent=rna-NR_1.1"),
        row("exon", 1, 9, "Parent=rna-MIR1"),
        row("pseudogene", 1, 9, "ID=gene-ABCP1;Name=ABCP1"),
        row("exon", 1, 9, "Parent=gene-ABCP1"),
    )
    assert found.genes == found.gene_ids == ["ENSG2", "MIR1", "ABCP1"]
    assert found.ids == ["ENST2", "MIR1", "ABCP1"]


@pytest.mark.parametrize("name", ["unknown_transcript_1", "", "t1"])
def test_genes_that_share_a_transcript_id_stay_apart(name):
    one, two = (
        row("exon", start, start + 9, f'gene_id "{gene}"; transcript_id "{name}";').encode()
        for start, gene in ((1, "A"), (101, "B"))
    )
    found = read_transcripts(one + two)
    assert [(each.gene, each.exons.tolist()) for each in found] == [
        ("A", [[0, 10]]),
        ("B", [[100, 110]]),
    ]
    kept = BytesIO()
    write_without(one + two, read_features(one + two), found.gene == 0, kept)
    assert kept.getvalue() == two


def test_a_row_without_its_gene_id_stays_in_its_transcript():
    (found,) = read(
        row("exon", 1, 9, 'transcript_id "t";'),
        row("exon", 21, 29, 'gene_id "g"; transcript_id "t";'),
    )
    assert (found.gene, len(found.exons)) == ("g", 2)


@pytest.mark.parametrize(
    ("note", "differs"),
    [
        ("transcript has 2 substitutions compared to this genomic sequence", False),
        ("transcript has 1 substitution, 1 non-frameshifting indel compared to this", True),
        ("protein has 1 frameshift compared to this genomic sequence", True),
        ("transcript aligns at 97% coverage compared to this genomic sequence", True),
        ("transcript was modified relative to this genomic sequence: inserted 1 base", True),
        ("transcript was modified relative to this genomic sequence: substituted 1 base", False),
    ],
)
def test_refseq_notes_on_indels(note, differs):
    expected = {"refseq_select", "basic"} | ({"differs_by_indels"} if differs else set())
    more = f' note "The RefSeq {note}"; tag "RefSeq Select"; tag "basic"; locus_tag "no";'
    assert read(gtf('transcript_id "t";', more))[0].tags == expected
    more = f"ID=t;Note=The RefSeq {note.replace(',', '%2C')};tag=RefSeq Select,basic;locus_tag=no"
    assert read(gff3("ID=g", more, "t"))[0].tags == expected


@pytest.mark.parametrize(
    ("strand", "cds", "phase", "more", "tags"),
    [
        ("+", (1, 31), 1, "", {"cds_start_incomplete"}),
        ("-", (70, 100), 1, "", {"cds_start_incomplete"}),
        ("+", (70, 100), 0, "", {"cds_end_incomplete"}),
        ("-", (1, 30), 0, 'partial "true";', {"partial", "cds_end_incomplete"}),
        ("+", (1, 30), 0, 'tag "cds_start_NF";', {"cds_start_incomplete"}),
        ("+", (1, 30), 0, "", set()),
    ],
)
def test_a_cds_that_lacks_an_end(strand, cds, phase, more, tags):
    name = 'transcript_id "t"; '
    (found,) = read(row("exon", 1, 100, name, strand), row("CDS", *cds, name + more, strand, phase))
    assert (found.tags, found.cds_phase) == (tags, phase)


def test_an_incomplete_cds_in_genepred():
    (found,) = read(table("t c - 0 90 10 90 2 0,50, 20,90, 0 G cmpl incmpl 2,1,"))
    assert (found.tags, found.cds_phase) == ({"cds_start_incomplete"}, 2)


def test_a_cds_is_trimmed_to_its_exons():
    (found,) = read(table("c 100 600 t 0 + 200 500 0 3 100,100,100 0,200,400"))
    assert found.cds == (300, 400)


@pytest.mark.parametrize(("lengths", "coding"), [((30, 60, 90), True), ((30, 31, 32), False)])
def test_bed_that_is_thick_throughout_is_coding_only_if_in_whole_codons(lengths, coding):
    found = read(*(table(f"c 0 {n} t{n} 0 + 0 {n} 0 1 {n} 0") for n in lengths))
    assert [each.cds for each in found] == [(0, n) if coding else None for n in lengths]


def test_bed12_with_numbers_saved_as_decimals():
    rows = [
        table("c 100.0 600.0 a 0.0 - 199.0 522.0 0.0 3.0 100,100,100 0,200,400"),
        table("c 0.0 9.0E+01 b 0.0 + 0.0 0.0 0.0 1.0 90.0 0.0"),
    ]
    for found in (read(*rows), read(*reversed(rows))):
        first = found[found.find("a")[0]]
        assert (first.exons.tolist(), first.cds, found.lone.any()) == (EXONS, CDS, False)
    with pytest.raises(DataError, match="blockCount is '3,0'"):
        read(rows[0].replace("3.0", "3,0"))
    with pytest.raises(DataError, match="line 2: this row has BED12 blocks"):
        read(table("c 1 9"), rows[0])


def test_bed6_with_more_columns_of_numbers_has_no_blocks():
    assert read(table("c 0 90 a 0 + 1.5 2.5 3.5 0.25 4.5 7")).lone.tolist() == [True]


@pytest.mark.parametrize("form", ["c {0} {1} t{0} 0 +", "c {0} {1} t{0} 0 + 0 0 0 1 {2} 0"])
def test_a_bed_row_of_no_length_is_left_out_and_counted(form):
    text = "".join(table(form.format(a, b, b - a)) for a, b in ((5, 5), (10, 20), (30, 30)))
    found = read_features(text.encode())
    assert (found.transcripts, found.empty_rows) == (["t10"], 2)


def test_a_latin1_byte_in_a_description(tmp_path):
    path = tmp_path / "genes.gff3.gz"
    text = gff3("ID=g;Name=ABC;Note=5\xb4 café", "ID=t;Parent=g", "t")
    path.write_bytes(gzip.compress(text.encode("latin-1")))
    (found,) = read_transcripts(path)
    assert (found.gene, found.exons.tolist()) == ("ABC", EXONS)


def test_a_bam_file_is_named_as_one(tmp_path):
    path = tmp_path / "reads"
    pysam.AlignmentFile(path, "wb", reference_names=["c"], reference_lengths=[1000]).close()
    with pytest.raises(DataError, match="BAM"):
        read_transcripts(path)


def test_a_gtf_of_transcript_rows_alone_is_refused():
    with pytest.raises(DataError, match="no exon or CDS rows"):
        read(row("transcript", 1, 9, 'transcript_id "t";'))
