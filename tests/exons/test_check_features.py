"""Introns, transcripts and junctions: what `check` keeps and drops."""

import gzip
import re
from dataclasses import replace
from io import StringIO
from itertools import pairwise

import numpy as np
import pandas as pd
import pysam
import pytest

from splicewise import DataError, check_boundaries, check_introns, check_transcripts, load_model
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.transcripts import read_transcripts
from splicewise_studies.boundaries import trials


@pytest.fixture(scope="module")
def genes(excerpt):
    return [t for t in read_transcripts(excerpt[1]) if len(t.introns)]


@pytest.fixture(scope="module")
def introns(gene):
    return [(left[1], right[0]) for left, right in pairwise(gene[1])]


@pytest.fixture
def fasta(gene, tmp_path):
    path = tmp_path / "gene.fa"
    path.write_text(f">g\n{gene[0]}\n")
    return path


def star(*rows):
    """Each row is a start, an end, reads, and perhaps the mark of an annotated junction."""
    lines = (f"g\t{a + 1}\t{b}\t1\t1\t{len(mark)}\t{n}\t0\t38\n" for a, b, n, *mark in rows)
    return "".join(lines).encode()


def bed12(exons, name="t"):
    (start, _), (_, end) = exons[0], exons[-1]
    sizes, offsets = (
        ",".join(map(str, x)) for x in zip(*((b - a, a - start) for a, b in exons), strict=True)
    )
    return f"g\t{start}\t{end}\t{name}\t0\t+\t0\t0\t0\t{len(exons)}\t{sizes}\t{offsets}\n".encode()


def next_gt(dna, junction):
    return dna.index("GT", junction + 1)


def test_accuracy_on_the_bundled_genes(excerpt, genes):
    done = trials.try_transcripts(genes, excerpt[0], None, copies=2)
    # Three of these 199 have an intron without its motif, and are probably wrong.
    assert done.kept / done.real >= 0.97
    assert done.dropped / done.copies >= 0.75
    assert done.repaired / done.copies >= 0.70
    assert done.wrongly_moved / done.boundaries < 0.002


def test_long_transcripts_and_gc_donors_are_kept(excerpt):
    table = check_transcripts(*excerpt)
    assert (table.probability[table.introns >= 20] > 0.5).mean() > 0.9
    assert set(table.rule[table.introns == 0]) == {"unspliced"}
    sites = check_boundaries(*excerpt).query("site == 'donor' and motif == 'GC'")
    assert len(sites) > 10 and (sites.verdict == "real").mean() > 0.9


def test_a_row_names_the_wrong_boundary_and_its_site(gene):
    dna, exons = gene
    start, end = exons[3]
    wrong = [*exons[:3], (start, end + 2), *exons[4:]]
    table = check_transcripts({"g": dna}, bed12(exons) + bed12(wrong, "w"))
    assert table.verdict.tolist() == ["real", "false"]
    row = table.iloc[1]
    assert (row.rule, row.weakest, row.weakest_site, row.alternative) == (
        "motif",
        end + 2,
        "donor",
        end,
    )
    per_intron = check_introns({"g": dna}, bed12(wrong))
    assert per_intron.start[per_intron.verdict == "false"].tolist() == [end + 2]


def test_alternative_sites_are_spared_but_slips_beside_the_right_isoform_are_not(
    excerpt, genes, resources
):
    genome = excerpt[0]
    sites = trials.read_all_sites(resources / "chrX_excerpt_sites.tsv.gz")
    others = [t for _, t in trials.all_other_sites(genes, sites)]
    rng = np.random.default_rng(0)
    edges = ((t, rng.integers(1, t.exons.size - 1)) for t in genes)
    slips = [moved for edge in edges if (moved := trials.slipped(*edge, "nearest", genome, rng))]
    dropped = [
        (
            check_transcripts(genome, trials.as_bed(genes + more)).verdict[len(genes) :] == "false"
        ).mean()
        for more in (others, slips)
    ]
    assert dropped[0] < 0.06 and dropped[1] > 0.7


def test_reads_and_annotation_outweigh_weak_sites(gene, introns):
    dna, (start, end) = gene[0], introns[2]
    weak = next_gt(dna, start)
    rules = [
        check_introns({"g": dna}, star(row)).iloc[0][["verdict", "rule"]].tolist()
        for row in ((weak, end, 1), (weak, end, 5000), (weak, end, 1, "annotated"))
    ]
    assert rules == [["false", "outscored"], ["real", "reads"], ["real", "known"]]


def test_a_rare_skipping_junction_is_kept_beside_common_ones(gene, introns):
    rows = [(*intron, 9000) for intron in introns] + [(introns[2][0], introns[3][1], 1)]
    assert set(check_introns({"g": gene[0]}, star(*rows)).verdict) == {"real"}


@pytest.mark.parametrize("options", [{}, {"model": "published"}])
def test_an_impossible_length_is_false_whatever_the_reads(gene, introns, options):
    dna, (start, end), gap = gene[0], introns[2], 3_100_000
    genome = {"g": dna[: start + 40] + "N" * gap + dna[start + 40 :]}
    row = check_introns(genome, star((start, end + gap, 5000, "annotated")), **options).iloc[0]
    assert (row.verdict, row.rule, row.motif) == ("false", "length", "GT-AG")


def test_a_gap_that_mends_a_frame_is_no_intron(gene):
    dna, exons = gene
    a, b = exons[3]
    mended = bed12([*exons[:3], (a, a + 10), (a + 12, b), *exons[4:]])
    assert check_transcripts({"g": dna}, mended).verdict.tolist() == ["real"]
    assert check_introns({"g": dna}, mended).rule[3] == "gap"


@pytest.mark.parametrize("minus", [False, True])
@pytest.mark.parametrize("ends", ["ATAC", "GTAG"])
def test_minor_introns_are_real_and_find_their_strand(gene, introns, ends, minus):
    dna, (a, b) = gene[0], introns[2]
    dna = dna[:a] + ends[:2] + "ATCCTTT" + dna[a + 9 : b - 2] + ends[2:] + dna[b:]
    if minus:
        dna, a, b = decode(reverse_complement(encode(dna))), len(dna) - b, len(dna) - a
    row = check_introns({"g": dna}, f"g {a} {b}".encode()).iloc[0]
    assert (row.verdict, row.strand, row.motif) == ("real", "+-"[minus], f"{ends[:2]}-{ends[2:]}")


def test_junctions_are_classed_against_a_reference(gene, introns):
    dna, exons = gene
    odd = (exons[1][1] + 1, exons[2][0])
    reference = bed12(exons) + bed12([(exons[1][0], odd[0]), exons[2]])
    new = next_gt(dna, introns[4][0]), introns[4][1]
    rows = [(*introns[0], 3), (*odd, 1), (introns[2][0], introns[3][1], 3), (*new, 1, "annotated")]
    table = check_introns({"g": dna}, star(*rows), reference=reference)
    assert table["class"].tolist() == ["known", "known", "new_pairing", "new"]
    assert table.verdict.tolist() == ["real", "real", "real", "false"]
    with pytest.raises(DataError, match="does not fit"):
        check_introns({"g": dna}, star(*rows), reference=bed12([(a + 5, b + 5) for a, b in exons]))


def write_alignments(path, fasta, length, reads):
    header = {"SQ": [{"SN": "g", "LN": length}]}
    mode = {".bam": "wb", ".cram": "wc", ".sam": "w"}[path.suffix]
    with pysam.AlignmentFile(path, mode, header=header, reference_filename=str(fasta)) as file:
        for number, (start, cigar, flag) in enumerate(reads):
            read = pysam.AlignedSegment(file.header)
            read.query_name, read.flag, read.cigarstring = f"r{number}", flag, cigar
            read.reference_id, read.reference_start = 0, start
            read.query_sequence = "A" * read.infer_query_length()
            file.write(read)


@pytest.mark.parametrize("form", ["regtools", "leafcutter", "bam", "cram", "sam"])
def test_every_kind_of_junction_file_gives_the_same_rows(
    gene, introns, fasta, tmp_path, form, monkeypatch
):
    monkeypatch.setenv("REF_PATH", str(tmp_path / "no-references"))
    rows = [(a, b, n) for n, (a, b) in enumerate(introns, 1)]
    expected, path = check_introns(fasta, star(*rows)), tmp_path / f"junctions.{form}"
    if form == "regtools":
        line = "g\t{0}\t{1}\tJUNC{2:08}\t{2}\t?\t{0}\t{1}\t255,0,0\t2\t38,50\t0,{3}\n"
        path.write_text("".join(line.format(a - 38, b + 50, n, b - a + 38) for a, b, n in rows))
    elif form == "leafcutter":
        path.write_text("".join(f"g\t{a}\t{b}\t.\t{n}\t+\n" for a, b, n in rows))
    else:
        reads = [(a - 45, f"3S5M2D30=8X{b - a}N50M1I4M", 16) for a, b, n in rows for _ in range(n)]
        unused = [(10, "20M", 0), *((10, "20M99N20M", flag) for flag in (256, 1024))]
        copy = tmp_path / "gone.fa"
        copy.write_text(fasta.read_text())
        write_alignments(path, copy, len(gene[0]), unused + reads[::-1])
        copy.unlink()  # CRAM must be read without its reference
    same = ["start", "end", "strand", "verdict", "reads", "donor_score"]
    same += ["overhang", "probability"] * (form != "leafcutter")
    pd.testing.assert_frame_equal(check_introns(fasta, path)[same], expected[same])


def test_junctions_as_pandas_and_windows_save_them(gene, introns):
    clean = star(*((*intron, 70) for intron in introns))
    saved = b"\xef\xbb\xbf" + re.sub(rb"\d+", rb"\g<0>.0", clean).replace(b"\n", b"\r\n")
    tables = (check_introns({"g": gene[0]}, text) for text in (clean, saved))
    pd.testing.assert_frame_equal(*tables)


def test_alignments_are_filtered_to_a_bed_file(run, gene, introns, fasta, tmp_path):
    (a, b), bam, kept = introns[1], tmp_path / "x.bam", tmp_path / "kept.bed"
    reads = [(a - 30, f"30M{b - a}N30M", 0)] * 5 + [(a - 30, f"33M{b - a - 3}N30M", 0)]
    write_alignments(bam, fasta, len(gene[0]), reads)
    assert run("check", fasta, "-", "--filtered", kept, stdin=bam.read_bytes()).status == 0
    assert kept.read_text() == f"g\t{a}\t{b}\tjunction1\t5\t+\n"
    assert run("check", fasta, bam, "--filtered", tmp_path / "kept.bam").status == 2
    assert "cut short" in run("check", fasta, "-", stdin=bam.read_bytes()[:-40]).err
    write_alignments(bam, fasta, len(gene[0]) + 1, reads)
    assert "aligned to" in run("check", fasta, bam).err
    write_alignments(bam, fasta, len(gene[0]), [(10, "20M", 0)])
    assert "no spliced alignment" in run("check", fasta, bam).err


def test_bed6_introns_are_recognised_or_their_fault_is_named(run, fasta, introns):
    def rows(left=0, right=0):
        return "".join(f"g\t{a + left}\t{b + right}\ti{a}\t0\t+\n" for a, b in introns)

    result = run("check", fasta, "-", "--filtered", "-", stdin=rows())
    assert result.out == rows() and f"{len(introns)} junctions" in result.err
    assert "count from 1" in run("check", fasta, "-", stdin=rows(left=1)).err
    assert "regtools annotate" in run("check", fasta, "-", stdin=rows(right=1)).err
    result = run("check", fasta, "-", "--filtered", "-", stdin=rows(7, 7))
    assert (result.status, result.out) == (1, "") and "lack their GT or AG" in result.err


def test_a_feature_across_the_origin_has_a_status_and_is_kept(gene):
    dna, exons = gene
    cut = exons[-2][0] + 5
    counted_on = check_transcripts({"g": dna[:cut]}, bed12(exons) + bed12(exons[:4]))
    assert counted_on.rule.tolist() == ["origin", "sites"]
    split = check_transcripts({"g": dna}, bed12([(0, 90), (len(dna) - 90, len(dna))]))
    assert split[["verdict", "rule"]].values.tolist() == [["undecided", "origin"]]


def test_a_model_of_another_species_does_not_filter(run, samples, tmp_path):
    files, kept = (samples / "arabidopsis.fa.gz", samples / "arabidopsis.gff3.gz"), tmp_path / "k"
    result = run("check", *files, "--filtered", kept)
    assert result.status == 1 and not kept.exists()
    assert "splicewise train" in result.err and "--model arabidopsis" in result.err


def test_a_model_that_finds_the_sites_weak_does_not_filter(run, resources, tmp_path):
    model, kept = load_model("maxent"), tmp_path / "kept.bed"
    model.calibration = {
        site: replace(fit, quantiles=np.add(fit.quantiles, 4))
        for site, fit in model.calibration.items()
    }
    model.save(tmp_path / "other.npz")
    files = resources / "chrX_excerpt.fa.gz", resources / "chrX_excerpt.bed.gz"
    command = "check", *files, "-m", tmp_path / "other.npz"
    assert "Warning: the model maxent does not fit" in run(*command).err
    assert run(*command, "--filtered", kept).status == 1 and not kept.exists()
    assert run(*command, "--filtered", kept, "--force").status == 0 and kept.exists()


@pytest.mark.parametrize("option", ["--filtered", "--corrected", "--report", "-o"])
def test_no_output_overwrites_an_input(run, fasta, gene, tmp_path, option):
    path, link = tmp_path / "genes.bed.gz", tmp_path / "link"
    path.write_bytes(content := gzip.compress(bed12(gene[1])))
    link.symlink_to(path)
    assert run("check", fasta, path, option, link).status == 2
    assert path.read_bytes() == content


def test_the_report_counts_and_keeps_names_as_text(run, fasta, gene, tmp_path):
    exons, page = gene[1], tmp_path / "check.html"
    wrong = bed12([(a, b + 1) for a, b in exons[:2]], "<script>$x")
    (reference := tmp_path / "known.bed").write_bytes(bed12(exons))
    options = "--per", "transcript", "--reference", reference, "--report", page
    result = run("check", fasta, "-", *options, stdin=bed12(exons) + wrong)
    assert pd.read_table(StringIO(result.out))["class"].tolist() == ["known", "new"]
    text = page.read_text()
    assert "1 of 2 transcripts are false" in text and "&lt;script&gt;$x" in text
    assert "<script" not in text and "Transcripts by class" in text and "by length" in text
    run("check", fasta, "-", "--report", page, stdin=star((exons[0][1], exons[1][0], 7)))
    assert "Junctions by reads" in page.read_text() and "<th>5 to 9" in page.read_text()


@pytest.mark.parametrize("per", ["boundary", "intron", "transcript"])
def test_every_output_takes_a_file_without_introns(run, fasta, tmp_path, per):
    options = [
        f"--{name}={tmp_path / name}" for name in ("filtered", "corrected", "moves", "report")
    ]
    result = run("check", fasta, "-", "--per", per, *options, stdin=bed12([(5, 90)]))
    assert (result.status, result.out.count("\n")) == (0, 1 + (per == "transcript"))
    assert (tmp_path / "corrected").read_bytes() == bed12([(5, 90)])
