"""Times `splicewise variants` beside `bcftools view` and OpenSpliceAI, on random SNVs.

    python benchmarks/variants.py chr20.fa.gz resources/gencode/gencode_v24_canonical.bed.gz \\
        [--parts rates threads short memory screen typical]
        [--openspliceai CLONE --peer-python PYTHON]

CLONE is github.com/Kuanhao-Chao/OpenSpliceAI, and PYTHON has its dependencies.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from timing import Usage, measure, print_table

from splicewise import Genome, score_variants
from splicewise.formats.dna import N, decode, encode, reverse_complement
from splicewise.formats.rows import Labels, format_table
from splicewise.genome.motifs import SITES, Window, cut_windows
from splicewise.genome.transcripts import read_transcripts
from splicewise.variants.run import open_run

HEADER = "##fileformat=VCFv4.2\n##contig=<ID={}>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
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
        genes = read_transcripts(annotation).on_genome(sequences)
        self.genes = genes.select(genes.contig == genes.contigs.index(self.contig))

    def places(self, count: int, place: str) -> NDArray:
        """Anywhere, spread evenly over whole "genes", in "exons", or in and "beside" exons."""
        rng, genes = np.random.default_rng(count), self.genes
        if place == "anywhere":
            return rng.integers(len(self.bases), size=count)
        if place == "genes":
            lengths = genes.end - genes.start
            chosen = rng.choice(len(genes), count, p=lengths / lengths.sum())
            return rng.integers(genes.start[chosen], genes.end[chosen])
        chosen, flank = rng.integers(len(genes.exon_start), size=count), 50 * (place == "beside")
        return rng.integers(genes.exon_start[chosen] - flank, genes.exon_end[chosen] + flank)

    def vcf(self, count: int, place: str = "anywhere") -> Path:
        rng, at = np.random.default_rng(count), self.places(2 * count + 9, place)
        at = np.sort(at[self.bases[at] < N][:count])
        ref = self.bases[at]
        alt = (ref + rng.integers(1, 4, len(at))) % 4
        columns = [self.contig.encode(), at + 1, b".", Labels(ref, "ACGT"), Labels(alt, "ACGT")]
        path = self.folder / f"{count}-{place}.vcf"
        path.write_bytes(HEADER.format(self.contig).encode() + format_table([*columns, b".\t.\t."]))
        return path

    def deletions(self, count: int, length: int) -> Path:
        starts = np.sort(self.places(count, "genes")).clip(max=len(self.bases) - length)
        records = (f"{self.contig}\t{at}\t.\tN\t<DEL>\t.\t.\tEND={at + length}\n" for at in starts)
        path = self.folder / f"{count}-deletions.vcf"
        path.write_text(HEADER.format(self.contig) + "".join(records))
        return path

    def for_peer(self) -> tuple[Path, Path]:
        """Plain FASTA, and the genes in SpliceAI's layout."""
        fasta, table = self.folder / "genome.fa", self.folder / "genes.tsv"
        fasta.write_text(f">{self.contig}\n{decode(self.bases)}\n")
        lines = ["#NAME\tCHROM\tSTRAND\tTX_START\tTX_END\tEXON_START\tEXON_END"]
        for gene in self.genes:
            edges = (",".join(map(str, edge)) + "," for edge in gene.exons.T)
            fields = gene.id, self.contig, " +-"[gene.strand], gene.start, gene.end, *edges
            lines.append("\t".join(map(str, fields)))
        table.write_text("\n".join(lines) + "\n")
        return fasta, table

    def time(self, vcf: Path, model: str, *options: object, repeats: int = 1) -> Usage:
        command = [sys.executable, "-m", "splicewise", "variants", vcf, "--genome", self.genome]
        return measure([*command, "--model", model, *options], repeats=repeats)


def row(tool: str, count: int, usage: Usage) -> dict[str, object]:
    return {
        "Run": tool,
        "Variants": f"{count:,}",
        "CPU s": usage.cpu,
        "Peak MB": round(usage.peak_mb),
    }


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
    return [*rows, {"Run": "`score_variants`, with genes", "Variants": f"{count:,}", "CPU s": cpu}]


def memory(inputs: Inputs) -> list[dict[str, object]]:
    genes = "--annotation", inputs.annotation
    rows = [
        row("`maxent`, both strands", count, inputs.time(inputs.vcf(count), "maxent"))
        for count in (1_000_000, 10_000_000)
    ]
    for count in (20, 200):
        usage = inputs.time(inputs.deletions(count, 500_000), "deep", *genes)
        rows.append(row("`deep`, deletions of 500 kb", count, usage))
    return rows


def rates(inputs: Inputs, clone: Path | None, python: str) -> list[dict[str, object]]:
    """Rates leave out start-up, which the row for one variant shows."""

    def rate(name: str, count: int, usage: Usage, idle: Usage) -> dict[str, object]:
        return row(name, count, usage) | {"SNVs a second": round(count / (usage.cpu - idle.cpu))}

    one, genes = inputs.vcf(1, "exons"), ("--annotation", inputs.annotation)
    rows = []
    for model, spread, exonic in (("deep", 40_000, 5000), ("context", 200_000, 30_000)):
        inputs.time(inputs.vcf(300, "exons"), model, *genes)  # compiles on the first run
        idle = inputs.time(one, model, *genes, repeats=2)
        rows.append(row(f"`{model}`", 1, idle))
        for name, place, count in (("whole genes", "genes", spread), ("exons", "exons", exonic)):
            usage = inputs.time(inputs.vcf(count, place), model, *genes)
            rows.append(rate(f"`{model}`, over {name}", count, usage, idle))
    if clone:
        files, few = inputs.for_peer(), inputs.vcf(1000, "exons")
        idle = measure([python, "-c", PEER, one, *files, 1], cwd=clone, repeats=2)
        for batch in (1, 16):
            usage = measure([python, "-c", PEER, few, *files, batch], cwd=clone)
            rows.append(rate(f"OpenSpliceAI, 400 nt, batches of {batch}", 1000, usage, idle))
    return rows


def threads(inputs: Inputs) -> list[dict[str, object]]:
    """By the clock, so it needs two idle cores."""
    options = "--annotation", inputs.annotation, "--threads"
    idle = inputs.time(inputs.vcf(1, "exons"), "deep", *options, 1, repeats=2).wall
    many = inputs.vcf(100_000, "genes")
    walls = {count: inputs.time(many, "deep", *options, count).wall - idle for count in (1, 2)}
    return [
        {"Threads": n, "Wall s": wall, "Speed-up": walls[1] / wall} for n, wall in walls.items()
    ]


def screen(inputs: Inputs) -> list[dict[str, object]]:
    """No timing: the verdicts that passing over hopeless edits costs, for SNVs over whole genes."""
    vcf, verdicts = inputs.vcf(60_000, "genes"), []
    for screened in (False, True):
        with open_run(vcf, inputs.genome, inputs.genes) as run:
            run.scorer.screen = screened
            verdicts.append(run.table()["verdict"].to_numpy())
    full, quick = verdicts
    return [
        {"Verdict": name, "Without the screen": own.sum(), "Kept by it": (quick[own] == name).sum()}
        for name in ("likely", "uncertain")
        for own in [full == name]
    ]


def typical(inputs: Inputs) -> list[dict[str, object]]:
    """No timing: what the default model gives for SNVs in and beside internal exons."""
    table = score_variants(inputs.vcf(20_000, "beside"), inputs.genome, inputs.genes, details=True)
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
    groups = table.groupby(np.select(list(places.values()), range(len(places))))
    return [
        {
            "Place": place,
            "SNVs": f"{len(group):,}",
            "Median `effect`": group["effect"].median(),
            "`likely`": f"{(group['verdict'] == 'likely').mean():.1%}",
            "`uncertain`": f"{(group['verdict'] == 'uncertain').mean():.1%}",
        }
        for place, (_, group) in zip(places, groups, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genome", type=Path)
    parser.add_argument("annotation", type=Path)
    parts = ["rates", "threads", "short", "memory", "screen", "typical"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--openspliceai", type=Path)
    parser.add_argument("--peer-python", default=sys.executable)
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(options.genome, options.annotation, Path(folder))
        peer = partial(rates, clone=options.openspliceai, python=options.peer_python)
        for name, part in zip(parts, (peer, threads, short, memory, screen, typical), strict=True):
            if name in options.parts:
                print_table(part(inputs))


if __name__ == "__main__":
    main()
