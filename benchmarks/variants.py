"""Times `splicewise variants` beside `bcftools view` and OpenSpliceAI, on random SNVs.

    python benchmarks/variants.py chr20.fa.gz resources/gencode/gencode_v24_canonical.bed.gz \\
        [--parts short memory context typical] [--openspliceai CLONE --peer-python PYTHON]

CLONE is github.com/Kuanhao-Chao/OpenSpliceAI, and PYTHON has its dependencies.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from timing import Usage, measure, print_table

from splicewise.formats.annotation import Annotation, read_annotation
from splicewise.formats.dna import N, decode, encode, reverse_complement
from splicewise.formats.rows import Labels, format_table
from splicewise.genome.contigs import contig_key
from splicewise.genome.motifs import SITES, Window, cut_windows
from splicewise.genome.sequence import Genome
from splicewise import score_variants
from splicewise.variants.output import EVENTS

STOPS = [encode(codon) @ [25, 5, 1] for codon in ("TAA", "TAG", "TGA")]
PEER = """
import sys, torch
from argparse import Namespace
from openspliceai.variant.variant import variant
torch.set_num_threads(1)
vcf, genome, genes, batch = sys.argv[1:]
variant(Namespace(
    input_vcf=vcf, output_vcf=vcf + ".out", ref_genome=genome, annotation=genes, distance=50,
    model="models/openspliceai-mane/400nt/model_400nt_rs10.pt", model_type="pytorch", mask=0,
    flanking_size=400, precision=2, batch_size=int(batch),
))
"""


class Inputs:
    """Writes test files for the genome's first contig."""

    def __init__(self, genome: Path, annotation: Path, folder: Path) -> None:
        self.genome, self.annotation, self.folder = genome, annotation, folder
        sequences = Genome(genome)
        self.contig = next(iter(sequences.lengths))
        self.bases = sequences.fetch(self.contig)
        self.genes: Annotation = read_annotation(annotation)
        here = np.array([contig_key(c) == contig_key(self.contig) for c in self.genes.contigs])
        self.exons = self.genes.exons[here[self.genes.exons.contig]]

    def vcf(self, count: int, place: str = "anywhere") -> Path:
        rng = np.random.default_rng(count)
        if place == "anywhere":
            at = rng.integers(len(self.bases), size=2 * count + 9)
        else:
            exons = self.exons[rng.integers(len(self.exons), size=2 * count + 9)]
            at = rng.integers(exons.start - 50, exons.end + 50)
        at = np.sort(at[self.bases[at] < N][:count])
        ref = self.bases[at]
        alt = (ref + rng.integers(1, 4, len(at))) % 4
        header = (
            f"##fileformat=VCFv4.2\n##contig=<ID={self.contig}>\n"
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        )
        columns = [self.contig.encode(), at + 1, b".", Labels(ref, "ACGT"), Labels(alt, "ACGT")]
        path = self.folder / f"{count}-{place}.vcf"
        path.write_bytes(header.encode() + format_table([*columns, b".\t.\t."]))
        return path

    def for_peer(self) -> tuple[Path, Path]:
        """Plain FASTA, and the genes in SpliceAI's layout."""
        fasta, table = self.folder / "genome.fa", self.folder / "genes.tsv"
        fasta.write_text(f">{self.contig}\n{decode(self.bases)}\n")
        lines = ["#NAME\tCHROM\tSTRAND\tTX_START\tTX_END\tEXON_START\tEXON_END"]
        for transcript in np.unique(self.exons.transcript):
            exons = self.exons[self.exons.transcript == transcript]
            edges = (",".join(map(str, edge)) + "," for edge in (exons.start, exons.end))
            fields = self.genes.transcripts[transcript], self.contig, " +-"[exons.strand[0]]
            lines.append("\t".join(map(str, (*fields, exons.start[0], exons.end[-1], *edges))))
        table.write_text("\n".join(lines) + "\n")
        return fasta, table

    def time(self, vcf: Path, model: str, *options: object, repeats: int = 1) -> Usage:
        command = [sys.executable, "-m", "splicewise", "variants", vcf, "--genome", self.genome]
        return measure([*command, "--model", model, *options], repeats=repeats)


def row(tool: str, count: int, usage: Usage) -> dict[str, object]:
    return {"Run": tool, "SNVs": f"{count:,}", "CPU s": usage.cpu, "Peak MB": round(usage.peak_mb)}


def short(inputs: Inputs) -> list[dict[str, object]]:
    count, genes = 1_000_000, ("--annotation", inputs.annotation)
    vcf, one = inputs.vcf(count), inputs.vcf(1, "exons")
    inputs.time(one, "maxentscan", *genes, "--format", "vcf")  # compiles on the first run
    rows = [row("`bcftools view`", count, measure(["bcftools", "view", vcf], repeats=5))]
    for name, arguments in {
        "`maxent`, both strands": ("maxent",),
        "`maxent`, both strands, as VCF": ("maxent", "--format", "vcf"),
        "`maxent`, with genes": ("maxent", *genes),
        "`maxentscan` with VEP's fields, both strands": ("maxentscan",),
        "`maxentscan` with VEP's fields, with genes": ("maxentscan", *genes),
    }.items():
        rows.append(row(name, count, inputs.time(vcf, *arguments, repeats=2)))
    rows.append(row("`maxent`, with genes", 1, inputs.time(one, "maxent", *genes, repeats=2)))
    start = time.process_time()
    score_variants(vcf, inputs.genome, inputs.annotation, "maxent")
    cpu = time.process_time() - start
    return [*rows, {"Run": "`score_variants`, with genes", "SNVs": f"{count:,}", "CPU s": cpu}]


def memory(inputs: Inputs) -> list[dict[str, object]]:
    counts = 1_000_000, 10_000_000
    return [row("`maxent`, both strands", n, inputs.time(inputs.vcf(n), "maxent")) for n in counts]


def context(inputs: Inputs, clone: Path | None, python: str) -> list[dict[str, object]]:
    """On variants in and beside exons, which cost the most. Rates leave out start-up."""

    def rate(name: str, count: int, usage: Usage, idle: Usage) -> dict[str, object]:
        return row(name, count, usage) | {"SNVs a second": round(count / (usage.cpu - idle.cpu))}

    one, genes = inputs.vcf(1, "exons"), ("--annotation", inputs.annotation)
    many, idle = inputs.vcf(100_000, "exons"), inputs.time(one, "context", *genes, repeats=2)
    rows = [
        rate("`context`, with genes", 100_000, inputs.time(many, "context", *genes), idle),
        rate("`context`, both strands", 100_000, inputs.time(many, "context"), idle),
    ]
    if clone:
        files, few = inputs.for_peer(), inputs.vcf(1000, "exons")
        idle = measure([python, "-c", PEER, one, *files, 1], cwd=clone, repeats=2)
        for batch in (1, 16):
            usage = measure([python, "-c", PEER, few, *files, batch], cwd=clone)
            rows.append(rate(f"OpenSpliceAI, 400 nt, batches of {batch}", 1000, usage, idle))
    return rows


def typical(inputs: Inputs) -> list[dict[str, object]]:
    """No timing: what the default model gives for SNVs in and beside internal exons."""
    table = score_variants(inputs.vcf(20_000, "exons"), inputs.genome, inputs.genes)
    table = table.dropna(subset=["donor_junction", "acceptor_junction"])
    sign, centre = np.where(table["strand"] == "+", 1, -1), table["position"] - 0.5
    donor, acceptor = (
        ((centre - table[f"{site}_junction"]) * sign).astype(float) for site in SITES
    )
    forward = cut_windows(inputs.bases, table["position"] - 1, Window(2, 3))
    edited = forward.copy()
    edited[:, 2] = encode("".join(table["alt"]))
    old, new = (
        np.isin(sliding_window_view(sense, 3, axis=1) @ [25, 5, 1], STOPS)
        for bases in (forward, edited)
        for sense in [np.where(sign[:, None] > 0, bases, reverse_complement(bases))]
    )
    exonic = (acceptor > 0) & (donor < 0)
    places = {
        "The GT or AG": donor.between(0, 2) | acceptor.between(-2, 0),
        "The rest of a site's window": donor.between(-3, 6) | acceptor.between(-20, 3),
        "Exon, making TAA, TAG or TGA": exonic & (new & ~old).any(axis=1),
        "Exon, otherwise": exonic,
        "Intron, within 50 bases": ~exonic,
    }
    table["largest"] = table[EVENTS].max(axis=1)
    groups = table.groupby(np.select(list(places.values()), range(len(places))))
    return [
        {
            "Place": place,
            "SNVs": f"{len(group):,}",
            "Median `effect`": group["effect"].median(),
            "`effect` at most -0.5": f"{(group['effect'] <= -0.5).mean():.1%}",
            "Median of the largest loss or gain": group["largest"].median(),
            "That at least 0.2": f"{(group['largest'] >= 0.2).mean():.1%}",
        }
        for place, (_, group) in zip(places, groups, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genome", type=Path)
    parser.add_argument("annotation", type=Path)
    parts = ["short", "memory", "context", "typical"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--openspliceai", type=Path)
    parser.add_argument("--peer-python", default=sys.executable)
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(options.genome, options.annotation, Path(folder))
        if "short" in options.parts:
            print_table(short(inputs))
        if "memory" in options.parts:
            print_table(memory(inputs))
        if "context" in options.parts:
            print_table(context(inputs, options.openspliceai, options.peer_python))
        if "typical" in options.parts:
            print_table(typical(inputs))


if __name__ == "__main__":
    main()
