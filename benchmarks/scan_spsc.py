"""Align noisy transcripts with minimap2, with and without `scan`'s splice scores.

    python benchmarks/scan_spsc.py genome.fa.gz genes.bed --minimap2 PROGRAM [--model context]

PROGRAM is a minimap2 that has `--spsc`. As a control, the scores are also given one base off.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import print_table

from splicewise.formats.annotation import read_annotation
from splicewise.formats.dna import decode, reverse_complement
from splicewise.genome.contigs import ContigMatcher
from splicewise.genome.sequence import Genome
from splicewise.sites.scan import write_scan

Intron = tuple[str, int, int]


def write_reads(options: argparse.Namespace, path: Path) -> dict[Intron, int]:
    """A read for each transcript, with equal shares of the three kinds of error.

    Returns the strand of each annotated intron.
    """
    genome, annotation = Genome(options.fasta), read_annotation(options.annotation)
    contigs = list(map(ContigMatcher(genome.lengths).find, annotation.contigs))
    rng, introns = np.random.default_rng(1), {}
    with path.open("w") as stream:
        for number in range(len(annotation.transcripts)):
            exons = annotation.exons[annotation.exons.transcript == number]
            if not (contig := contigs[exons.contig[0]]):
                continue
            edges = zip(exons.start, exons.end, strict=True)
            read = np.concatenate([genome.fetch(contig, *pair) for pair in edges])
            share = options.errors / 3
            read = np.repeat(read, rng.choice(3, len(read), p=[share, 1 - 2 * share, share]))
            wrong = rng.random(len(read)) < share
            read[wrong] = (read[wrong] + rng.integers(1, 4, wrong.sum())) % 4
            sense = read if exons.strand[0] > 0 else reverse_complement(read)
            stream.write(f">{number}\n{decode(sense)}\n")
            for start, end in zip(exons.end[:-1], exons.start[1:], strict=True):
                introns[contig, start, end] = exons.strand[0]
    return introns


def aligned_introns(command: list[object]) -> set[Intron]:
    paf = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
    introns = set()
    for line in paf.splitlines():
        fields = line.split("\t")
        at = int(fields[7])
        for length, operation in re.findall(r"(\d+)([MDN])", line.partition("cg:Z:")[2]):
            if operation == "N":
                introns.add((fields[5], at, at + int(length)))
            at += int(length)
    return introns


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fasta", type=Path)
    parser.add_argument("annotation", type=Path)
    parser.add_argument("--minimap2", type=Path, required=True)
    parser.add_argument("--model", default="context")
    parser.add_argument("--errors", type=float, default=0.12)
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        reads, scores, shifted = (Path(folder, name) for name in ("reads", "scores", "shifted"))
        real = write_reads(options, reads)
        with scores.open("wb") as stream:
            write_scan(options.fasta, stream, options.model, format="spsc")
        table = pd.read_csv(scores, sep="\t", header=None, dtype={0: str})
        table[1] += 1
        table.to_csv(shifted, sep="\t", header=False, index=False)
        for name, file in (("none", None), (options.model, scores), ("one base off", shifted)):
            flags = ["-cx", "splice", "--secondary=no", *(["--spsc", file] if file else [])]
            found = aligned_introns([options.minimap2, *flags, options.fasta, reads])
            strands = [real.get(intron) for intron in found]
            counts = {"Right, +": strands.count(1), "Right, -": strands.count(-1)}
            rows.append(
                {"Scores": name, "Introns": len(real), **counts, "Wrong": strands.count(None)}
            )
    print_table(rows)


if __name__ == "__main__":
    main()
