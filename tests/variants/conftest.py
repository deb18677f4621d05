import random
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

from splicewise import Genome, score_variants
from splicewise.formats.dna import decode
from splicewise.genome.transcripts import read_transcripts

from .rebuild import other_strand

DEMO = Path(__file__).parents[2] / "resources/demo"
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

    def bed(self, name="gene", exons=exons, strand="+", contig="chr1", cds=None):
        start, end = exons[0][0], exons[-1][1]
        sizes = ",".join(str(b - a) for a, b in exons)
        starts = ",".join(str(a - start) for a, _ in exons)
        coding = cds or (start, start)
        fields = contig, start, end, name, 0, strand, *coding, 0, len(exons), sizes, starts
        return "\t".join(map(str, fields)) + "\n"

    def gtf(self, **isoforms):
        """One gene, whose first isoform is the main one."""
        lines = []
        for name, exons in isoforms.items():
            about = f'gene_id "G"; transcript_id "{name}";' + ' tag "MANE_Select";' * (not lines)
            lines += [f"chr1\tx\texon\t{a + 1}\t{b}\t.\t+\t.\t{about}\n" for a, b in exons]
        return "".join(lines)

    def edit(self, start, end, new):
        """A VCF record that replaces junctions `start` to `end`, with one base of padding."""
        return "chr1", start, self.sequence[start - 1 : end], self.sequence[start - 1] + new

    def vcf(self, *variants):
        return self.header + "".join("{}\t{}\t.\t{}\t{}\t.\t.\t.\n".format(*v) for v in variants)

    def score(self, *variants, genes=True, model="maxent", **options):
        table = pd.DataFrame(variants, columns=["contig", "position", "ref", "alt"])
        annotation = StringIO(self.bed() if genes is True else genes) if genes else None
        options = {"details": True} | options
        return score_variants(table, {"chr1": self.sequence}, annotation, model, **options)

    def row(self, start, end, new, **options):
        (row,) = self.score(self.edit(start, end, new), **options).itertuples()
        return row


class RealGene:
    """A transcript of the bundled excerpt. Its places count along its own strand."""

    def __init__(self, transcript, forward):
        self.name, self.contig, self.forward = transcript.id, transcript.contig, forward
        self.strand, cuts = transcript.strand, transcript.exons.ravel().tolist()
        self.sequence = forward if self.strand > 0 else other_strand(forward)
        self.cuts = cuts if self.strand > 0 else [len(forward) - cut for cut in cuts[::-1]]
        self.exons = list(zip(self.cuts[::2], self.cuts[1::2], strict=True))
        self.introns = list(zip(self.cuts[1::2], self.cuts[2::2], strict=False))

    def edit(self, start, end, new, **expected):
        """A row for `Demo.score`, with what is expected of it."""
        if self.strand < 0:
            start, end, new = len(self.forward) - end, len(self.forward) - start, other_strand(new)
        alleles = {"ref": self.forward[start - 1 : end], "alt": self.forward[start - 1] + new}
        return {"contig": self.contig, "position": start, **alleles, "own": self.name, **expected}

    def snv(self, at, **expected):
        return self.edit(at, at + 1, "CAAG"["ACGT".index(self.sequence[at])], **expected)


class Demo:
    """The bundled excerpt of chrX."""

    def __init__(self):
        self.genome = Genome(DEMO / "chrX_excerpt.fa.gz")
        self.transcripts = read_transcripts(DEMO / "chrX_excerpt.bed.gz")
        texts = {contig: decode(self.genome.fetch(contig)) for contig in self.genome.lengths}
        self.genes = [RealGene(each, texts[each.contig]) for each in self.transcripts]

    def sample(self, count, items):
        """Of `items(gene)` over all genes, each with its gene."""
        every = [(gene, item) for gene in self.genes for item in items(gene)]
        return random.Random(0).sample(every, min(count, len(every)))

    def score(self, edits, annotation=None, **options):
        """The row of each edit's own gene, with the edit's expectations."""
        given = pd.DataFrame(edits).rename_axis("id").reset_index().astype({"id": "str"})
        table = score_variants(given, self.genome, annotation or self.transcripts, **options)
        table = table.merge(given.drop(columns=["contig", "position", "ref", "alt"]), on="id")
        table = table[table["transcript"] == table["own"]]
        assert len(table) == len(edits)
        return table


@pytest.fixture(scope="session")
def demo():
    return Demo()


@pytest.fixture
def locus():
    return Locus()


@pytest.fixture
def files(locus, tmp_path):
    """The options that name the locus as files."""
    (tmp_path / "genome.fa").write_text(f">chr1 a locus\n{locus.sequence}\n")
    (tmp_path / "genes.bed").write_text(locus.bed())
    return "-g", tmp_path / "genome.fa", "-a", tmp_path / "genes.bed", "--model", "maxent"
