from io import BytesIO

import numpy as np

from splicewise.formats.annotation import read_features
from splicewise.formats.annotation.rewrite import write_without


def without(rows, *names):
    text = "".join(row + "\n" for row in rows).encode()
    features, stream = read_features(text), BytesIO()
    write_without(text, features, np.isin(features.transcripts, names), stream)
    return stream.getvalue().decode().splitlines()


def gff(kind, attributes, contig="c"):
    return f"{contig}\tx\t{kind}\t1\t9\t.\t+\t.\t{attributes}"


def test_rows_of_their_own_go_and_all_else_stays():
    rows = ["track name=x", "c\t1\t9\ta\t0\t+\textra", "", "c\t1\t9\tb\t0\t+\textra", "# end"]
    assert without(rows) == rows
    assert without(rows, "a") == [rows[0], *rows[2:]]
    junctions = ["c\t11\t20\t1\t1\t0\t5\t0\t30", "c\t31\t40\t1\t1\t0\t5\t0\t30"]
    assert without(junctions, "line2") == junctions[:1]
    assert without(junctions, "line1", "line2") == []


def test_gtf_gene_goes_with_its_last_transcript():
    rows = [gff("gene", 'gene_id "g"; transcript_id "";')]
    for name in "ab":
        attributes = f'gene_id "g"; transcript_id "{name}";'
        rows += [gff(kind, attributes) for kind in ("transcript", "exon", "CDS")]
    rows.append(gff("gene", 'gene_id "bare";'))
    assert without(rows, "a") == [rows[0], *rows[4:]]
    assert without(rows, "a", "b") == rows[-1:]


def test_augustus_rows_with_bare_identifiers():
    rows = [gff("gene", "g1"), gff("transcript", "g1.t1")]
    rows += [gff(kind, 'transcript_id "g1.t1"; gene_id "g1";') for kind in ("intron", "CDS")]
    assert without(rows, "g1.t1") == []


def test_gff3_keeps_no_link_to_a_row_that_went():
    rows = [
        "##gff-version 3",
        gff("gene", "ID=g"),
        gff("mRNA", "ID=a%2C1;Parent=g"),
        gff("protein", "ID=p;Derives_from=a%2C1"),
        gff("CDS", "Parent=a%2C1,p"),
        gff("mRNA", "ID=b;Parent=g"),
        gff("exon", "ID=e;Parent=a%2C1,b;Note=x"),
        gff("region", "."),
        "##FASTA",
        ">c",
    ]
    shared = gff("exon", "ID=e;Parent=b;Note=x")
    assert without(rows) == rows
    assert without(rows, "a,1") == [*rows[:2], rows[5], shared, *rows[7:]]
    assert without(rows, "a,1", "b") == [rows[0], *rows[7:]]


def test_gff3_parents_that_have_no_row():
    rows = [gff("exon", "Parent=a,b"), gff("CDS", "Parent=a,protein")]
    assert without(rows, "a") == [gff("exon", "Parent=b")]


def test_gff3_exons_without_a_parent():
    rows = [gff("exon", "."), gff("exon", "ID=e")]
    assert without(rows, "line1") == rows[1:]
    assert without(rows, "e") == rows[:1]


def test_gff3_identifier_that_two_transcripts_reuse():
    rows = [gff("exon", "ID=exon1;Parent=a"), gff("exon", "ID=exon1;Parent=b"), gff("exon", "c")]
    assert without(rows, "a") == rows[1:]
    assert without(rows, "c") == rows[:2]
