import gzip
from pathlib import Path

import pysam
import pytest

import splicewise
from splicewise.formats.tabix import open_sorted_output

GENES = Path(splicewise.__file__).parent / "web/static/examples/genes.fa"


def indexed_rows(path):
    """All the rows, as tabix finds them. It refuses plain gzip and unsorted rows."""
    pysam.tabix_index(str(path), preset="bed" if ".bed" in path.name else "gff")
    with pysam.TabixFile(str(path)) as file:
        return [row for contig in file.contigs for row in file.fetch(contig)]


def written(path, text):
    with open_sorted_output(path) as stream:
        stream.write(text.replace(" ", "\t").encode())
    return gzip.decompress(path.read_bytes()).decode().replace("\t", " ")


@pytest.mark.parametrize("format", ["bed", "gff3"])
@pytest.mark.parametrize("command", [("scan", "--all"), ("exons", "--overlap", "5")])
def test_tabix_takes_what_the_commands_write(run, tmp_path, command, format):
    bases = "".join(GENES.read_text().splitlines()[1:])
    fasta, output = tmp_path / "genes.fa", tmp_path / f"out.{format}.gz"
    other = bases[::-1].translate(str.maketrans("ACGT", "TGCA"))
    fasta.write_text(f">b\n{bases}{other}\n>a\n{bases}\n")
    assert run(*command, fasta, "-o", output).status == 0
    plain = run(*command, fasta, "--format", format).out.splitlines()
    assert indexed_rows(output) == [row for row in plain if not row.startswith("#")] != []


def test_bed_is_sorted_below_its_headers(tmp_path):
    path = tmp_path / "x.bed.gz"
    text = "track name=x\nb 100 110 p\na 5 9\n# note\nb 20 30 q\n\nb 20 25 r\n"
    assert (
        written(path, text) == "#track name=x\n# note\nb 20 30 q\nb 20 25 r\nb 100 110 p\na 5 9\n"
    )
    assert len(indexed_rows(path)) == 4


def test_gff3_keeps_parents_before_their_children(tmp_path):
    late, gene, exon = (
        "a . gene 90 99 . + . ID=h\n",
        "a . gene 5 50 . + . ID=g\n",
        "a . exon 5 20 . + . Parent=g\n",
    )
    path, header = tmp_path / "x.gff3.gz", "##gff-version 3\n"
    text = f"{header}{late}###\n{gene}{exon}##FASTA\n>a\nACGT\n"
    assert written(path, text) == header + gene + exon + late
    assert len(indexed_rows(path)) == 3


@pytest.mark.parametrize(
    ("name", "text"),
    [("x.tsv.gz", "a 9 10\na 1 2\n"), ("x.bed.gz", "a 9 10\na,1,2\n"), ("x.bed.gz", "")],
)
def test_what_is_not_for_tabix_is_left_as_it_is(tmp_path, name, text):
    assert written(tmp_path / name, text) == text


def test_tabix_takes_what_check_keeps_of_unsorted_features(run, tmp_path):
    found, features, kept = (tmp_path / name for name in ("found.bed", "in.bed", "kept.bed.gz"))
    run("exons", GENES, "--drop-false", "-o", found)
    rows = found.read_text().splitlines()
    features.write_text("\n".join(reversed(rows)))
    assert run("check", GENES, features, "--filtered", kept).status == 0
    assert indexed_rows(kept) == rows and len(rows) > 1
