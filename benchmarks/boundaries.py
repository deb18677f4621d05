"""Time `check` beside `bedtools getfasta`, and `exons` on growing sequences.

python benchmarks/boundaries.py results/downloads/chr20.fa.gz
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import measure, print_table

from splicewise.formats.dna import LETTERS, encode, reverse_complement
from splicewise.genome.motifs import find_candidates
from splicewise.genome.sequence import Genome

SPLICEWISE = [sys.executable, "-m", "splicewise"]
PYTHON = "import sys; from splicewise.exons.{} import {} as f; f(*sys.argv[1:])"


def write_fasta(path, bases, record_length):
    with path.open("wb") as stream:
        for number, start in enumerate(range(0, len(bases), record_length)):
            stream.write(
                b">s%d\n%s\n" % (number, LETTERS[bases[start : start + record_length]].data)
            )
    return path


def random_exons(bases, count, rng):
    """Stretches from an AG to a GT, all over both strands, so that hardly any site recurs."""
    tables = []
    for strand, sense in (("+", bases), ("-", reverse_complement(bases))):
        donors = find_candidates(sense, "donor")
        donors = donors[sense[donors + 1] == encode("T")[0]]
        starts = rng.choice(find_candidates(sense, "acceptor")[100:-1000], count // 2)
        ends = donors[np.searchsorted(donors, starts + 100)]
        if strand == "-":
            starts, ends = len(bases) - ends, len(bases) - starts
        columns = {"contig": "s0", "start": starts, "end": ends, "name": ".", "score": 0}
        tables.append(pd.DataFrame(columns).assign(strand=strand))
    exons = pd.concat(tables).sort_values("start", ignore_index=True)
    return exons.assign(name="exon" + exons.index.astype(str))


def write_gtf(path, exons):
    """Transcripts of eight exons, with CDS rows and attributes as long as GENCODE's."""
    exons = exons.sort_values("strand", kind="stable")
    name = (np.arange(len(exons)) // 400 * 50 + np.arange(len(exons)) % 50).astype(str)
    rest = 'gene_type "protein_coding"; level 2; tag "basic"; ' * 6
    attributes = 'gene_id "G' + pd.Series(name, exons.index) + '"; transcript_id "T' + name + '"; '
    rows = exons.assign(start=exons.start + 1, origin="x", phase=".", text=attributes + rest)
    columns = ["contig", "origin", "type", "start", "end", "score", "strand", "phase", "text"]
    both = pd.concat([rows.assign(type=kind) for kind in ("exon", "CDS")]).sort_index(kind="stable")
    both[columns].to_csv(path, sep="\t", header=False, index=False, quoting=3)


def row(task, size, usage, peer=None):
    ratio = {"x bedtools": usage.cpu / peer.cpu} if peer else {}
    return {
        "Task": task,
        "Input": size,
        "CPU s": usage.cpu,
        "Peak MB": round(usage.peak_mb),
    } | ratio


def time_check(bases, folder, count, models, repeats):
    fasta = write_fasta(folder / "genome.fa", bases, len(bases))
    exons = random_exons(bases, count // 2, np.random.default_rng(count))
    junctions = pd.concat([exons.assign(end=exons.start), exons.assign(start=exons.end)])
    windows = junctions.assign(start=junctions.start - 20, end=junctions.end + 20).sort_index()
    bed, cut, gtf = folder / "exons.bed", folder / "windows.bed", folder / "exons.gtf"
    for table, path in ((exons, bed), (windows, cut)):
        table.to_csv(path, sep="\t", header=False, index=False)
    write_gtf(gtf, exons)
    getfasta = ["bedtools", "getfasta", "-s", "-fi", fasta, "-bed"]
    Path(f"{fasta}.fai").unlink(missing_ok=True)
    subprocess.run([*getfasta, "/dev/null"], check=True, capture_output=True)  # writes the index
    size, peer = f"{count:,} boundaries", measure([*getfasta, cut], repeats=repeats)
    yield row("bedtools getfasta, 40 nt around each", size, peer)
    for model in models:
        usage = measure([*SPLICEWISE, "check", fasta, bed, "-m", model], repeats=repeats)
        yield row(f"check --model {model}", size, usage, peer)
    script = PYTHON.format("check", "check_boundaries")
    usage = measure([sys.executable, "-c", script, fasta, bed, models[0]], repeats=repeats)
    yield row(f"check_boundaries(), {models[0]}", size, usage, peer)
    usage = measure([*SPLICEWISE, "check", fasta, gtf, "-m", models[0]], repeats=repeats)
    yield row(f"check, {models[0]}", f"as GTF, {gtf.stat().st_size / 1e6:.0f} MB", usage)


def time_exons(bases, folder, model, repeats):
    for share, record_length in ((0.1, len(bases)), (0.5, len(bases)), (1, len(bases)), (1, 500)):
        part = bases[: int(share * len(bases))]
        fasta = write_fasta(folder / "part.fa", part, record_length)
        size = f"{len(part) / 1e6:.1f} Mb in {-(-len(part) // record_length):,} records"
        usage = measure([*SPLICEWISE, "exons", fasta, "-m", model], repeats=repeats)
        yield row(f"exons --model {model}", size, usage)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta", help="a chromosome; its first record is used")
    parser.add_argument("--models", nargs="+", default=["context", "published", "tree", "maxent"])
    parser.add_argument("--boundaries", nargs="+", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=2, help="the first run may compile")
    options = parser.parse_args()
    genome = Genome(options.fasta)
    bases, rows = genome.fetch(next(iter(genome.lengths))), []
    with tempfile.TemporaryDirectory() as folder:
        for count in options.boundaries:
            rows += time_check(bases, Path(folder), count, options.models, options.repeats)
        rows += time_exons(bases, Path(folder), options.models[0], options.repeats)
    print_table(rows)


if __name__ == "__main__":
    main()
