import gzip
import shutil
import subprocess
from io import BytesIO

import pysam.bcftools
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.formats.vcf import ID, INFO, read_vcf

HEADER = """\
##fileformat=VCFv4.2
##FILTER=<ID=PASS,Description="All filters passed">
##contig=<ID=chr1,length=1500>
##ALT=<ID=DEL,Description="Deletion">
##INFO=<ID=DP,Number=1,Type=Integer,Description="Depth">
##INFO=<ID=DB,Number=0,Type=Flag,Description="Known">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tJosé\ttwo
"""
BODY = """\
chr1\t721\trs1\tG\tA,*,<DEL>\t50.5\tPASS\tDP=3;DB\tGT\t0/1\t2|3
chr1\t600\t.\tG\tC\t.\t.\t.\tGT\t1/1\t./.
chr1\t599\t.\tA\t.\t.\t.\tDP=1\tGT\t0/0\t0/0
"""
VCF = (HEADER + BODY).encode()
needs_bcftools = pytest.mark.skipif(not shutil.which("bcftools"), reason="needs bcftools")


def as_bcf(folder):
    (folder / "in.vcf").write_bytes(VCF)
    return pysam.bcftools.view("--no-version", "-Ob", str(folder / "in.vcf"))


def test_the_table_and_the_summary(run, files):
    status, out, err = run("variants", "-", *files, stdin=VCF)
    header, *rows = (line.split("\t") for line in out.splitlines())
    assert status == 0
    assert [row[:6] for row in rows[:2]] == [
        ["chr1", "721", "rs1", "G", "A", "gene"],
        ["chr1", "721", "rs1", "G", "*", "NA"],
    ]
    assert {len(row) for row in rows} == {len(header)}
    assert err == (
        "3 records, 5 ALT alleles: 2 scored, 1 no_alt, 1 spanning_deletion, 1 symbolic; "
        "2 likely, 0 uncertain, 0 unlikely\n"
    )


@pytest.mark.parametrize("format", ["tsv", "vcf"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda _: VCF.replace(b"\n", b"\r\n"),
        lambda _: b"\xef\xbb\xbf" + VCF,
        lambda _: VCF.replace(b"\n", b"\n\n") + b"\t\t \n",
        lambda _: VCF.rstrip(),
        lambda _: (HEADER + BODY.replace("\n", "  \n")).encode(),
        lambda _: gzip.compress(VCF),
        as_bcf,
        lambda folder: gzip.decompress(as_bcf(folder)),
    ],
)
def test_however_it_is_saved_the_result_is_the_same(run, files, tmp_path, saved, format):
    options = *files, "--format", format
    clean = run("variants", "-", *options, stdin=VCF)
    (tmp_path / "calls").write_bytes(saved(tmp_path))
    assert run("variants", tmp_path / "calls", *options) == clean
    assert run("variants", "-", *options, stdin=saved(tmp_path)) == clean


def test_vcf_output_only_adds_to_info(run, files):
    lines = run("variants", "-", *files, "--format", "vcf", stdin=VCF).out.splitlines()
    header = [line for line in lines if line[0] == "#" and not line.startswith("##INFO=<ID=S")]
    assert header == HEADER.splitlines()
    records = [line.split("\t") for line in lines[-3:]]
    infos = [record.pop(INFO) for record in records]
    assert records == [r[:INFO] + r[INFO + 1 :] for r in map(str.split, BODY.splitlines())]
    assert infos[0].startswith("DP=3;DB;SW_SCORE=0.")
    assert ";SW_VERDICT=likely,.,.;SW_CONSEQUENCE=exon_skipping,.,.;SW_MAX=0." in infos[0]
    assert ";SW_STATUS=scored,spanning_deletion,symbolic;Splicewise=A|gene|" in infos[0]
    assert infos[1].startswith("SW_SCORE=")
    assert infos[2].startswith("DP=1;Splicewise=.|")


def test_scoring_the_output_again_replaces_the_fields(run, files):
    once = run("variants", "-", *files, "--format", "vcf", stdin=VCF)
    assert run("variants", "-", *files, "--format", "vcf", stdin=once.out) == once


@needs_bcftools
def test_bcftools_reads_indexes_and_filters_the_output(run, files, locus, tmp_path):
    files[3].write_text(locus.bed("a;b=c,d|é") + locus.bed("other", ((650, 900),), "-"))
    output = tmp_path / "out.vcf.gz"
    in_order = HEADER + "".join(BODY.splitlines(keepends=True)[::-1])
    assert run("variants", "-", *files, "-o", output, stdin=in_order).status == 0
    wanted = 'SW_EFFECT[0] < -0.5 && SW_SCORE[0] > 0.5 && SW_VERDICT[0] == "likely"'
    for arguments in (["index"], ["norm", "-m-"], ["view", "-H", "-i", wanted]):
        done = subprocess.run(["bcftools", *arguments, output], capture_output=True, text=True)
        assert done.returncode == 0
        assert "[W::" not in done.stderr
    assert [line.split("\t")[1] for line in done.stdout.splitlines()] == ["600", "721"]
    assert "Splicewise=A|a%3Bb%3Dc%2Cd%7Cé|" in done.stdout


def test_a_vcf_without_records_gives_a_header(run, files):
    status, out, err = run("variants", "-", *files, stdin=HEADER)
    assert (status, out.count("\n"), err) == (0, 1, "0 records, 0 ALT alleles\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (BODY, "line 1: .* a VCF header"),
        (">chr1\nACGT\n", "looks like FASTA"),
        ("##fileformat=VCFv4.2\n", "no #CHROM line"),
        (HEADER.replace("\t", " "), "line 8: .* separated by tabs"),
        (HEADER.replace("\n", "\r"), "end in CR"),
        (HEADER + BODY.replace("\t", " "), "line 9: .* not spaces"),
        (HEADER + BODY + "\nchr1\t72", "line 13: .* not 2; is the file cut short"),
        (HEADER + BODY[:-6], "line 11: .* 11 columns, not 10; is the file cut short"),
        (HEADER + BODY.replace("600", "6e2"), "line 10: .* whole number"),
        (HEADER + BODY.replace("600", "9" * 30), "line 10: .* whole number"),
        (HEADER + BODY.replace("\tC\t", "\t\t"), "line 10: .* missing value"),
        (HEADER + BODY + HEADER, "line 12: .*bcftools concat"),
    ],
)
def test_a_malformed_vcf_is_refused_with_its_line(text, message):
    with pytest.raises(DataError, match=message):
        list(read_vcf(BytesIO(text.encode()), "calls").chunks)


@pytest.mark.parametrize(
    "damaged",
    [
        lambda _: gzip.compress(VCF)[:-20],
        lambda folder: as_bcf(folder)[:-40],
        lambda folder: gzip.decompress(as_bcf(folder))[:-10],
        lambda folder: gzip.decompress(as_bcf(folder))[:50],
    ],
)
def test_a_cut_file_is_an_error_and_spares_the_old_output(run, files, tmp_path, damaged):
    output = tmp_path / "out.vcf.gz"
    output.write_text("old")
    status, _, err = run("variants", "-", *files, "-o", output, stdin=damaged(tmp_path))
    assert (status, output.read_text()) == (1, "old")
    assert "cut short" in err


def test_contigs_that_cannot_match_are_refused_at_once(run, files, monkeypatch):
    monkeypatch.setattr("splicewise.formats.vcf.CHUNK_BYTES", 1)
    status, out, err = run("variants", "-", *files, stdin=VCF.replace(b"chr1", b"NC_1"))
    assert (status, out) == (1, "")
    assert "such as NC_1" in err
    late = HEADER + BODY.replace("chr1", "chr2", 2)
    assert "4 unknown_contig" in run("variants", "-", *files, stdin=late).err


def test_bad_usage(run, files):
    assert run("variants", "chr1-721-G-A", *files, "--format", "vcf").status == 2
    assert run("variants", "-", "--genome", "-").status == 2
    assert run("variants", "-", *files, "-o", "out.bcf").status == 2


words = st.text("ACGT<>*.:é", min_size=1, max_size=6)
records = st.tuples(words, st.integers(0, 2**31), words, st.lists(words, min_size=1, max_size=3))


@given(st.lists(records, max_size=8), st.integers(1, 60), st.sampled_from(["", "\tGT\t0/1"]))
def test_the_parser_agrees_with_splitting_lines(monkeypatch, rows, size, samples):
    monkeypatch.setattr("splicewise.formats.vcf.CHUNK_BYTES", size)
    body = "".join(f"{c}\t{p}\t{i}\tA\t{','.join(a)}\t.\t.\t.{samples}\n" for c, p, i, a in rows)
    parsed = []
    for chunk in read_vcf(BytesIO((HEADER + body).encode()), "calls").chunks:
        for row, contig in enumerate(chunk.contig):
            (name,), alts = (
                [bytes(text[a:b]).decode() for a, b in zip(starts, ends, strict=True)]
                for text, starts, ends in (chunk.column(ID, [row]), chunk.alts(chunk.record == row))
            )
            parsed.append((chunk.contigs[contig], chunk.position[row], name, alts))
    assert parsed == rows
