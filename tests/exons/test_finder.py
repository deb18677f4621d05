import re
import shutil
import subprocess
import tracemalloc
from dataclasses import replace
from io import StringIO
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.exons import packing, signals
from splicewise.exons.check import check_boundaries
from splicewise.exons.finder import limit_overlaps, load_finder
from splicewise.exons.predict import find_exons
from splicewise.formats.annotation import read_annotation
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.training.examples import from_genome
from splicewise.training.genes import annotated_genes
from splicewise_studies.boundaries.finder_training import labelled_genes, train_finder

FINDER = load_finder()


def open_phases(exon):
    codons = [re.findall("...", exon[phase:]) for phase in range(3)]
    return [phase for phase in range(3) if not {"TAA", "TAG", "TGA"} & set(codons[phase])]


def spans(table):
    return list(zip(table.start, table.end, strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_candidates_and_features_equal_a_plain_search(seed):
    rng = np.random.default_rng(seed)
    stop_free = "AG" + "GCC" * 330 + "CGTCC" * 8  # spans the longest exon
    dna = "".join(rng.choice(list("ACGTN"), 900, p=[0.2495] * 4 + [0.002])) + stop_free + "C" * 30
    everything = replace(FINDER.signals, floors={"donor": -99, "acceptor": -99})
    found = everything.candidates(packing.join([encode(dna)])[0])
    starts, ends = found.start - packing.SPACER, found.end - packing.SPACER
    expected = [
        (a, b)
        for a in (m.end() for m in re.finditer("AG", dna))
        for b in (m.start() for m in re.finditer("GT", dna))
        if 18 <= b - a <= 999
        and a >= 20
        and "N" not in dna[a - 20 : b + 6]
        and open_phases(dna[a:b])
    ]
    assert list(zip(starts, ends, strict=True)) == expected

    def mean(column, text, step=1):
        hexamers = (text[at : at + 6] for at in range(0, len(text) - 5, step))
        codes = [int("".join(map(str, encode(hexamer))), 4) for hexamer in hexamers]
        return everything.hexamers[codes, column].mean() / signals.SCALE

    for row in range(0, len(starts), 9):
        exon, features = dna[starts[row] : ends[row]], found.features[row]
        frames = {phase: mean(signals.FRAME, exon[phase:], 3) for phase in open_phases(exon)}
        assert found.phase[row] == max(frames, key=frames.get)
        plain = mean(signals.EXON, exon), max(frames.values()), mean(signals.STRAND, exon)
        assert features[4:7] == pytest.approx(plain)
        before, after = dna[: starts[row]][-54:], dna[ends[row] :][:54]
        if len(before + after) == 108 and "N" not in before + after:
            steps = [mean(0, exon[:54]) - mean(0, before), mean(0, exon[-54:]) - mean(0, after)]
            assert features[7:] == pytest.approx(steps)


def test_most_exons_of_a_gene_are_found(gene):
    dna, exons = gene
    found = spans(find_exons({"g": dna}, "published"))
    assert len(set(found) & set(exons[1:-1])) > 0.6 * len(exons[1:-1])
    assert all(left[1] <= right[0] for left, right in pairwise(found))


def test_options(gene):
    def find(**options):
        return find_exons({"g": gene[0]}, "published", **{"overlap": 999} | options)

    everything = find()
    assert set(spans(find(overlap=0))) < set(spans(everything)) < set(spans(find(prior=0.2)))
    assert spans(find(strand="-")) == spans(everything[everything.strand == "-"])
    assert spans(find(drop_false=True)) == spans(everything[everything.verdict != "false"])


def test_the_reverse_complement_gives_mirrored_exons(gene):
    dna = gene[0]
    forward = find_exons({"g": dna}, "maxent", overlap=3)
    reverse = find_exons({"g": decode(reverse_complement(encode(dna)))}, "maxent", overlap=3)
    reverse = reverse.assign(start=len(dna) - reverse.end, end=len(dna) - reverse.start)
    reverse = reverse.sort_values(["start", "end"], ignore_index=True)
    same = ["start", "end", "probability", "phase", "verdict", "donor_score", "acceptor_score"]
    pd.testing.assert_frame_equal(reverse[same], forward[same])
    assert (reverse.strand != forward.strand).all()


def test_result_does_not_depend_on_packs_threads_or_other_records(gene, monkeypatch):
    expected = find_exons({"g": gene[0]}, "published", overlap=999)
    monkeypatch.setattr(packing, "PACK_SIZE", 700)
    records = {"empty": "", "short": "AG", "g": gene[0], "unknown": "N" * 900}
    pd.testing.assert_frame_equal(
        find_exons(records, "published", overlap=999, threads=2), expected
    )


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(18, 999))), st.integers(0, 2))
def test_overlap_limit_equals_a_plain_greedy_choice(drawn, allowed):
    starts, sizes = np.array(sorted(drawn), np.int64).reshape(-1, 2).T.copy()
    ends, order = starts + sizes, np.random.default_rng(0).permutation(len(drawn))
    kept = np.zeros(len(drawn), bool)
    for exon in order:
        kept[exon] = (kept & (starts < ends[exon]) & (ends > starts[exon])).sum() <= allowed
    assert (limit_overlaps(starts, ends, order, allowed) == kept).all()


@pytest.mark.parametrize("format", ["bed", "gff3"])
def test_written_exons_read_back_with_the_same_verdicts(run, gene, format):
    fasta = f">g;1%\n{gene[0]}{decode(reverse_complement(encode(gene[0])))}\n"
    options = "--model", "published", "--overlap", 2
    table = pd.read_table(StringIO(run("exons", "-", *options, stdin=fasta).out))
    written = run("exons", "-", *options, "--format", format, stdin=fasta).out.encode()
    assert spans(read_annotation(written).exons) == spans(table)
    checked = check_boundaries(fasta.encode(), written, "published")
    assert set(checked.motif) == {"GT", "AG"}
    assert set(checked.strand) == {"+", "-"}
    for site in ("donor", "acceptor"):
        assert checked.verdict[checked.site == site].tolist() == table[f"{site}_verdict"].tolist()


@pytest.mark.parametrize("unit", ["CTTCAGGTG", "TTTCTCTCCTCCCTGCAGGTGAGC"])
def test_a_repeat_needs_little_memory(unit):
    """The first repeat has two million candidates, and the second many that are likely."""
    bases = packing.join([encode(unit * (200_000 // len(unit)))])[0]
    FINDER.find(bases[-2000:])  # compiling takes memory too
    tracemalloc.start()
    hits = FINDER.find(bases)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 60e6 and len(hits.start) < 20_000


def test_candidates_do_not_depend_on_the_batch_size(gene, monkeypatch):
    bases = packing.join([encode(gene[0])])[0]
    expected = FINDER.signals.candidates(bases)
    monkeypatch.setattr(signals, "_BATCH", 7)
    for found, wanted in zip(FINDER.signals.candidates(bases), expected, strict=True):
        np.testing.assert_array_equal(found, wanted)


def test_command_without_exons_and_with_a_bad_prior(run):
    result = run("exons", "-", "--model", "published", stdin=">g\nACGT\n")
    assert (result.status, result.out.count("\n")) == (0, 1)
    assert run("exons", "-", "--prior", 2, stdin=">g\nACGT\n").status == 2


def test_a_finder_trained_on_some_genes_finds_the_exons_of_others(excerpt, tmp_path):
    genes = labelled_genes(from_genome(excerpt[0], annotated_genes(excerpt[1])[:90]))
    train_finder(genes[:70]).save(tmp_path / "finder.npz", {})
    finder = load_finder(tmp_path / "finder.npz")
    real = np.concatenate([gene.is_exon(*finder.find(gene.bases)[:2]) for gene in genes[70:]])
    assert real.sum() > 0.5 * sum(len(gene.exons()[0]) for gene in genes[70:])
    assert real.mean() > 0.1
    with pytest.raises(DataError, match="at least 100 internal exons"):
        train_finder(genes[:3])


@pytest.mark.skipif(not shutil.which("bedtools"), reason="needs bedtools")
@pytest.mark.parametrize("format", ["bed", "gff3"])
def test_bedtools_cuts_out_ag_exon_gt_on_both_strands(run, gene, tmp_path, format):
    dna = gene[0] + decode(reverse_complement(encode(gene[0])))
    fasta, sizes, exons = tmp_path / "g.fa", tmp_path / "sizes", tmp_path / f"exons.{format}"
    fasta.write_text(f">g#1\n{dna}\n")
    sizes.write_text(f"g#1\t{len(dna)}\n")
    run("exons", fasta, "--model", "published", "-o", exons)
    wider = subprocess.check_output(["bedtools", "slop", "-b", "2", "-g", sizes, "-i", exons])
    getfasta = ["bedtools", "getfasta", "-s", "-tab", "-fi", fasta, "-bed", "-"]
    cuts = subprocess.check_output(getfasta, input=wider, stderr=subprocess.DEVNULL).decode()
    assert set(re.findall(r"\(([+-])\)\t(..).*(..)", cuts)) == {
        ("+", "AG", "GT"),
        ("-", "AG", "GT"),
    }
