"""The predicted mRNA and the names, against plain work on strings, on both strands."""

import random
from io import StringIO

import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from splicewise import Genome
from splicewise.genome.hgvs import resolve
from splicewise.genome.transcripts import read_transcripts
from splicewise.variants.run import open_run
from splicewise.variants.table import tabulate

from .rebuild import STOPS, Gene, decays, is_named, other_strand, spliced

CODONS = [a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT" if a + b + c not in STOPS]


def made_up_gene(rng):
    """Six exons with an open frame, and introns with good sites and some cryptic ones."""

    def bases(count):
        return "".join(rng.choices("ACGT", k=count))

    head, coding = (
        bases(rng.randrange(20, 150)),
        "ATG" + "".join(rng.choices(CODONS, k=150)) + "TAA",
    )
    rna = head + coding + bases(rng.randrange(40, 150))
    joints = sorted(rng.sample(range(30, len(rna) - 30, 25), 5))
    sequence, cuts = bases(400), []
    for start, end in zip([0, *joints], [*joints, len(rna)], strict=True):
        cuts += [len(sequence), len(sequence) + end - start]
        cryptic = rng.choice(["", "CAGGTAAGT", "TTTTTCTTTTTCAG"])
        sequence += rna[start:end] + "GTAAGT" + bases(rng.randrange(10, 90)) + cryptic
        sequence += bases(rng.randrange(40, 90)) + "TTTTTCTTTTCTTTCCCAG"
    return Gene(sequence + bases(300), cuts, (len(head), len(head) + len(coding)))


def edits_of(gene, rng):
    for cut in gene.cuts:
        start = cut + rng.randrange(-4, 3)
        end = start + rng.choice([0, 1, 2, 9, 60, 250])
        yield cut - 1, cut + 1, "CC"
        yield start, end, "".join(rng.choices("ACGT", k=rng.choice([0, 0, 1, 7])))
        yield start, start, gene.sequence[start : start + rng.choice([1, 12, 250])]


def scored_rows(gene, edits, strand):
    """For each edit: its row, its outcome, and where offset 0 lies in the gene's sequence."""
    length, cuts = len(gene.sequence), gene.cuts
    cds = gene.place("1", 0), gene.place(str(gene.cds[1] - gene.cds[0]), 0) + 1
    forward = gene.sequence if strand == "+" else other_strand(gene.sequence)
    if strand == "-":
        cuts, cds = ([length - at for at in each[::-1]] for each in (cuts, cds))
        edits = [(length - end, length - start, other_strand(new)) for start, end, new in edits]
    sizes = ",".join(str(b - a) for a, b in zip(cuts[::2], cuts[1::2], strict=True))
    starts = ",".join(str(a - cuts[0]) for a in cuts[::2])
    bed = f"c {cuts[0]} {cuts[-1]} NM_1.1 0 {strand} {cds[0]} {cds[1]} 0 6 {sizes} {starts}\n"
    genome, genes = Genome({"c": forward}), read_transcripts(StringIO(bed))
    alleles = [("c", a, forward[a - 1 : b], forward[a - 1] + new) for a, b, new in edits]
    table = pd.DataFrame(alleles, columns=["contig", "position", "ref", "alt"])
    with open_run(table, genome, genes, "maxent") as run:
        (batch,) = run.source.batches
        scored = run.scorer.score(batch.alleles)
    rows = tabulate(run.scorer, scored, False).drop_nulls("gene").iter_rows(named=True)
    for index, row in enumerate(rows):
        allele = resolve(f"NM_1.1:{row['hgvs']}", genes, genome)
        if "N[" not in row["hgvs"]:
            at = allele.position - 1
            named = forward[:at] + allele.alt + forward[at + len(allele.ref) :]
            start, end, new = edits[row["allele"]]
            assert named == forward[:start] + new + forward[end:], row["hgvs"]
        own = scored.pairs.edits[[index]]
        origin = own.start[0] if strand == "+" else length - own.end[0] - own.slack[0]
        yield row, scored.outcomes.get(index), int(origin)


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_the_columns_describe_the_predicted_rna(seed):
    rng = random.Random(seed)
    gene = made_up_gene(rng)
    edits = [edit for edit in edits_of(gene, rng) if gene.sequence[edit[0] : edit[1]] != edit[2]]
    first, last = gene.cds
    assume(not decays(gene.rna, first, gene.cuts[-1] - gene.cuts[-2]))
    answers = {}
    for strand in "+-":
        answers[strand] = []
        for row, outcome, origin in scored_rows(gene, edits, strand):
            answers[strand].append([row[name] for name in ("hgvs", "location", "rna", "summary")])
            if not outcome:
                assert row["verdict"] != "likely"
                continue
            start, end, new = edits[row["allele"]]
            edited = gene.sequence[:start] + new + gene.sequence[end:]
            chain = [origin + cut for cut in outcome.chain]
            assert chain == sorted(set(chain))
            rna = spliced(edited, chain)
            assert row["size_change"] == len(rna) - len(gene.rna)
            assert is_named(rna, gene.apply(row["rna"])), row["rna"]
            if row["frame"] == "non_coding":
                assert gene.rna[first:last] in rna or end - start == len(new) == 1
            elif row["frame"] and rna[: first + 3] == gene.rna[: first + 3]:
                assert (row["nmd"] == "yes") == decays(rna, first, chain[-1] - chain[-2])
                if rna.endswith(gene.rna[last - 3 :]):
                    assert (row["frame"] == "in_frame") == (row["size_change"] % 3 == 0)
    assert answers["+"] == answers["-"]


@pytest.mark.parametrize(
    ("cds", "expected"),
    [
        ((150, 1250), ("in_frame", "no", "r.(51_170del)", "in frame; nonsense-mediated decay is")),
        ((1210, 1270), ("non_coding", "no", "r.(-130_-11del)", "outside the coding sequence")),
        ((650, 1250), (None, None, "r.(-50_70del)", "its start codon")),
        (None, (None, None, "r.(101_220del)", "loses 120 bases.")),
    ],
)
def test_a_skipped_exon_by_where_the_cds_lies(locus, cds, expected):
    row = locus.row(720, 721, "A", genes=locus.bed(cds=cds))
    assert [None if pd.isna(cell) else cell for cell in (row.frame, row.nmd)] == [*expected[:2]]
    assert row.rna == expected[2]
    assert row.summary.startswith("Predicted: exon 2 is skipped, so the RNA loses 120 bases")
    assert expected[3] in row.summary


@pytest.mark.parametrize(
    ("start", "end", "new", "hgvs", "location"),
    [
        (720, 721, "A", "c.170+1G>A", "intron 2, +1"),
        (598, 599, "G", "c.51-2A>G", "intron 1, -2"),
        (601, 602, "", "c.53del", "exon 2, base 3"),
        (720, 720, "G", "c.170+1dup", "intron 2, +1"),
        (718, 722, "C", "c.169_170+2delinsC", "exon 2 to intron 2"),
    ],
)
def test_names_and_places(locus, start, end, new, hgvs, location):
    locus.plant(603, "C")
    row = locus.row(start, end, new, genes=locus.bed(cds=(150, 1250)))
    assert (row.hgvs, row.location) == (hgvs, location)


def test_a_rearrangement_that_ends_inside_exons_says_so(locus):
    exons = ((100, 200), (600, 720), (1200, 1300))
    deleted = locus.row(650, 1240, "", genes=locus.bed(exons=exons))
    assert (deleted.consequence, deleted.size_change) == ("exon_deletion", -110)
    assert "exons 2 and 3 are deleted in whole or in part" in deleted.summary


def test_a_copy_that_cannot_be_spliced_to_its_exon_is_not_the_same_rna_again(locus):
    row = locus.row(738, 738, locus.sequence[575:738])
    assert row.verdict == "likely"
    assert row.size_change != 0


def test_a_new_site_that_nothing_can_be_spliced_to_is_not_likely(locus):
    locus.plant(897, "CAGATAAGT")
    row = locus.row(900, 901, "G", genes=locus.bed(exons=((750, 1100),)))
    assert row.verdict != "likely"
    assert row.donor_gain > 0.05
