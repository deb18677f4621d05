"""Time `check` with its defaults on an annotation of human size, and on a million junctions.

python benchmarks/check_scale.py chr16.fa.gz GCF_000001405.40_GRCh38.p14_genomic.gtf.gz

The genome is 28 copies of GRCh38's chr16 (2.5 Gb), and the annotation as many of RefSeq's rows.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from annotation import CONTIG, COPIES, write_copies
from timing import measure, print_table

from splicewise.formats.dna import decode, reverse_complement
from splicewise.genome.motifs import find_candidates
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import read_transcripts

NAMES = [f"NC_9000{copy:02}.10" for copy in range(COPIES)]
JUNCTIONS = 1_000_000


def write_genome(bases, path):
    """The index gives one record all the names, which saves 2.4 GB of disk."""
    path.write_text(f">x\n{decode(bases)}\n")
    size = len(bases)
    Path(f"{path}.fai").write_text("".join(f"{n}\t{size}\t3\t{size}\t{size + 1}\n" for n in NAMES))


def write_junctions(bases, refseq, path):
    """Every annotated intron, with many reads. The rest have few, and one end or both moved to a
    random candidate up to 2 kb away."""
    rng, genes = np.random.default_rng(0), read_transcripts(refseq)
    owner, start, end = genes.introns()
    real = np.column_stack([start, end, genes.strand[owner]])
    real = np.unique(real[genes.contig[owner] == genes.contigs.index(CONTIG)], axis=0)
    noise = real[rng.integers(len(real), size=JUNCTIONS // COPIES - len(real) + 1)]
    moved = rng.integers(3, size=len(noise))
    for strand, sense in ((1, bases), (-1, reverse_complement(bases))):
        for column, site in enumerate(("donor", "acceptor")[::strand]):
            found = find_candidates(sense, site)
            found = found if strand > 0 else len(bases) - found[::-1]
            rows = (noise[:, 2] == strand) & (moved != column)
            steps = rng.integers(2000, size=rows.sum()) * (1 if column else -1)
            noise[rows, column] = found[found.searchsorted(noise[rows, column] + steps)]
    start, end, strand = np.concatenate([real, noise]).T
    reads = np.r_[np.ceil(rng.lognormal(4, 2, len(real))), rng.geometric(0.6, len(noise))]
    columns = start + 1, end, 1 + (strand < 0), 0 * end, 0 * end, reads, 0 * end, 0 * end + 30
    table = pl.DataFrame(np.column_stack(columns).astype(int)).sort("column_0")
    tables = (table.select(pl.lit(name), pl.all()) for name in NAMES)
    pl.concat(tables).write_csv(path, separator="\t", include_header=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chr16", type=Path)
    parser.add_argument("refseq", type=Path, help="NCBI's GTF of GRCh38")
    options = parser.parse_args()
    genome, rows = Genome(options.chr16), []
    bases = genome.fetch(next(iter(genome.lengths)))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_genome(bases, folder / "genome.fa")
        write_copies(options.refseq, folder / "genes.gtf.gz")
        write_junctions(bases, options.refseq, folder / "SJ.out.tab")
        for file, per, more in (
            ("genes.gtf.gz", "transcript", ["--corrected", "/dev/null"]),
            ("SJ.out.tab", "intron", []),
        ):
            command = [sys.executable, "-m", "splicewise", "check", "genome.fa", file, "--per", per]
            usage = measure([*command, "--filtered", "/dev/null", *more], folder, folder / "out")
            count = (folder / "out").read_bytes().count(b"\n") - 1
            size = f"{count:,} {per}s"
            rows.append({"Input": size, "CPU s": usage.cpu, "Peak MB": round(usage.peak_mb)})
    print_table(rows)


if __name__ == "__main__":
    main()
