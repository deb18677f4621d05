import random
from io import StringIO

import pandas as pd
import pytest

from splicewise import score_variants

ACCEPTOR = "TTTTTTCTTTTCTTTCCCAG"  # the last 20 bases of an intron
DONOR = "CAGGTAAGT"


class Locus:
    """A made-up gene of three exons, with no GT, GC or AG on its strand but at its four sites.

    Exon 2 runs from junction 600 to 720.
    """

    acceptor, donor = 600, 720
    exons = ((100, 200), (600, 720), (1200, 1300))
    header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"

    def __init__(self):
        self.sequence = "".join(random.Random(1).choices("ACT", k=1500))
        for start, end in self.exons:
            if start > 100:
                self.plant(start - 20, ACCEPTOR + "GAA")
            if end < 1300:
                self.plant(end - 3, DONOR)

    def plant(self, at, text):
        self.sequence = self.sequence[:at] + text + self.sequence[at + len(text) :]

    def bed(self, name="gene", exons=exons, strand="+", contig="chr1"):
        start, end = exons[0][0], exons[-1][1]
        sizes = ",".join(str(b - a) for a, b in exons)
        starts = ",".join(str(a - start) for a, _ in exons)
        fields = contig, start, end, name, 0, strand, start, end, 0, len(exons), sizes, starts
        return "\t".join(map(str, fields)) + "\n"

    def edit(self, start, end, new):
        """A VCF record that replaces junctions `start` to `end`, with one base of padding."""
        return "chr1", start, self.sequence[start - 1 : end], self.sequence[start - 1] + new

    def vcf(self, *variants):
        return self.header + "".join("{}\t{}\t.\t{}\t{}\t.\t.\t.\n".format(*v) for v in variants)

    def score(self, *variants, genes=True, model="maxent", **options):
        table = pd.DataFrame(variants, columns=["contig", "position", "ref", "alt"])
        annotation = StringIO(self.bed() if genes is True else genes) if genes else None
        return score_variants(table, {"chr1": self.sequence}, annotation, model, **options)

    def row(self, start, end, new, **options):
        (row,) = self.score(self.edit(start, end, new), **options).itertuples()
        return row


@pytest.fixture
def locus():
    return Locus()


@pytest.fixture
def files(locus, tmp_path):
    """The options that name the locus as files."""
    (tmp_path / "genome.fa").write_text(f">chr1 a locus\n{locus.sequence}\n")
    (tmp_path / "genes.bed").write_text(locus.bed())
    return "-g", tmp_path / "genome.fa", "-a", tmp_path / "genes.bed", "--model", "maxent"
