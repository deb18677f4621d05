"""`check --corrected`, on a real gene in every format and on both strands."""

import re
from itertools import pairwise

import pandas as pd
import pytest

from splicewise.formats.dna import decode, encode, reverse_complement


class Gene:
    """The same gene on either strand. Exons are given on the sense strand."""

    def __init__(self, dna, exons, minus):
        self.dna, self.exons, self.minus = dna, exons, minus
        self.cds = longest_frame(dna, exons)
        self.strand = "+-"[minus]

    def fasta(self):
        return f">g\n{decode(reverse_complement(encode(self.dna))) if self.minus else self.dna}\n"

    def place(self, start, end):
        return (len(self.dna) - end, len(self.dna) - start) if self.minus else (start, end)

    def pieces(self, exons):
        """The coding part of each exon and the coding bases before it, or None."""
        done = 0
        for a, b in exons:
            a, b = max(a, self.cds[0]), min(b, self.cds[1])
            yield (a, b, done) if a < b else None
            done += max(b - a, 0)

    def gff(self, exons, attributes):
        rows = [("exon", *exon, ".") for exon in exons]
        rows += [("CDS", a, b, -done % 3) for a, b, done in filter(None, self.pieces(exons))]
        rows += [("intron", left[1], right[0], ".") for left, right in pairwise(exons)]
        placed = ((kind, *self.place(a, b), phase) for kind, a, b, phase in rows)
        return "# a comment\n" + "".join(
            f"g\tx\t{kind}\t{a + 1}\t{b}\t.\t{self.strand}\t{phase}\t{attributes}\n"
            for kind, a, b, phase in placed
        )

    def written(self, exons, form):
        if form in ("gtf", "gff3"):
            return self.gff(
                exons, 'gene_id "G"; transcript_id "t";' if form == "gtf" else "Parent=t"
            )
        spans, cds = sorted(self.place(*exon) for exon in exons), self.place(*self.cds)
        start, end = spans[0][0], spans[-1][1]
        if form == "bed":
            lists = [b - a for a, b in spans], [a - start for a, _ in spans]
            cells = "g", start, end, "t", 0, self.strand, *cds, 0, len(spans), *lists
        else:
            frames = [piece[2] % 3 if piece else -1 for piece in self.pieces(exons)]
            lists = [a for a, _ in spans], [b for _, b in spans]
            cells = "t", "g", self.strand, start, end, *cds, len(spans), *lists
            cells += 0, "G", "cmpl", "cmpl", frames[:: -1 if self.minus else 1]
        texts = ("".join(f"{n}," for n in c) if isinstance(c, list) else str(c) for c in cells)
        return "\t".join(texts) + "\n"

    def slipped(self, shift):
        """The donor of a coding exon in the middle, moved into its exon."""
        exons = list(self.exons)
        exons[5] = (exons[5][0], exons[5][1] - shift)
        return exons


def longest_frame(dna, exons):
    places = [at for a, b in exons for at in range(a, b)]
    rna = "".join(dna[at] for at in places)
    frames = re.finditer(r"(?=(ATG(?:...)*?(?:TAA|TAG|TGA)))", rna)
    start, end = max((match.span(1) for match in frames), key=lambda span: span[1] - span[0])
    return places[start], places[end - 1] + 1


@pytest.fixture(params=[False, True], ids=["plus", "minus"])
def coding(gene, request):
    return Gene(*gene, request.param)


@pytest.fixture
def correct(run, tmp_path):
    def call(coding, text, *options):
        fasta, moves = tmp_path / "g.fa", tmp_path / "moves.tsv"
        fasta.write_text(coding.fasta())
        result = run(
            "check", fasta, "-", "--corrected", "-", "--moves", moves, *options, stdin=text
        )
        assert result.status == 0, result.err
        return result.out, pd.read_table(moves)

    return call


@pytest.mark.parametrize("form", ["gtf", "gff3", "bed", "genepred"])
@pytest.mark.parametrize("shift", [0, 4, 6])
def test_the_corrected_file_is_the_right_one(correct, coding, form, shift):
    text, moves = correct(coding, coding.written(coding.slipped(shift), form))
    assert text == coding.written(coding.exons, form)
    assert moves.outcome.tolist() == ["moved"] * bool(shift)
    assert (abs(moves.alternative - moves.junction) == shift).all()


def test_lone_exons_are_corrected(correct, coding):
    def bed6(exons):
        return "".join(f"g\t{a}\t{b}\n" for a, b in (coding.place(*e) for e in exons[1:-1]))

    assert correct(coding, bed6(coding.slipped(4)))[0] == bed6(coding.exons)


def test_a_move_that_would_break_the_frame_is_listed_and_left(correct, coding):
    coding.cds = coding.cds[0], coding.cds[1] - 2  # whole codons, with the slip
    wrong = coding.written(coding.slipped(4), "gtf")
    text, moves = correct(coding, wrong)
    assert (text, moves.outcome.tolist()) == (wrong, ["left: the CDS would be out of frame"])


def test_a_move_that_would_bring_in_a_stop_codon_is_left(correct, coding):
    start, _, done = [*coding.pieces(coding.exons)][3]
    at = start + 21 + -done % 3
    coding.dna = coding.dna[:at] + "TAA" + coding.dna[at + 3 :]
    wrong = coding.written(coding.slipped(6), "bed")
    text, moves = correct(coding, wrong)
    assert (text, moves.outcome.tolist()) == (wrong, ["left: the CDS would hold a stop codon"])


def test_an_exon_that_two_transcripts_share_is_split_when_one_cannot_move(correct, gene):
    coding = Gene(*gene, minus=False)
    coding.cds = coding.cds[0], coding.cds[1] - 2
    rows = coding.gff(coding.slipped(4), "Parent=t").splitlines(keepends=True)
    shared = (
        row.replace("Parent=t", "ID=e;Parent=t,u") if "\texon" in row else row for row in rows
    )
    text, _ = correct(coding, "".join(shared))
    start, end = coding.exons[5]
    assert f"exon\t{start + 1}\t{end - 4}\t.\t+\t.\tID=e;Parent=t\n" in text
    assert f"exon\t{start + 1}\t{end}\t.\t+\t.\tID=e.2;Parent=u\n" in text


def test_a_site_of_the_reference_stays(correct, coding, tmp_path):
    wrong = coding.written(coding.slipped(6), "bed")
    (tmp_path / "known.bed").write_text(wrong)
    assert correct(coding, wrong, "--reference", tmp_path / "known.bed")[0] == wrong


def test_moves_are_listed_without_being_asked_for(run, gene, tmp_path):
    coding, fasta = Gene(*gene, minus=False), tmp_path / "g.fa"
    fasta.write_text(coding.fasta())
    end = coding.exons[5][1]
    result = run(
        "check", fasta, "-", "--corrected", "-", stdin=coding.written(coding.slipped(4), "bed")
    )
    assert f"t\tg\t{end - 4}\t+\tdonor\t{end}\t" in result.err
    refused = run("check", fasta, "-", "--corrected", "-", stdin="g\t9\t99\t1\t1\t0\t9\t0\t30\n")
    assert refused.status == 1 and "only filtered" in refused.err
