"""Time to read an annotation of RefSeq's full size, and to open it again from its index.

python benchmarks/annotation.py GCF_000001405.40_GRCh38.p14_genomic.gtf.gz
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from timing import measure, print_table
from xopen import xopen

CONTIG, COPIES = "NC_000016.10", 28
PROGRAM = """
import sys, time
from splicewise.genome.transcripts import read_transcripts
start = time.process_time()
transcripts = read_transcripts(sys.argv[1])
print(time.process_time() - start, len(transcripts), len(transcripts.exon_start))
"""


def write_copies(source: Path, target: Path) -> int:
    """Repeat chromosome 16 under other names, and count the lines."""
    with xopen(source) as stream:
        text = "".join(line for line in stream if line.startswith(CONTIG))
    parts = re.split(r'(?<=[NX][MR]_)|(?<=gene_id ")|(?<=gene ")', text)
    with xopen(target, "w", compresslevel=1) as stream:
        for copy in range(COPIES):
            stream.write(f"{copy:02}".join(parts).replace(CONTIG, f"NC_9000{copy:02}.10"))
    return COPIES * text.count("\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("refseq", type=Path, help="NCBI's GTF of GRCh38")
    refseq = parser.parse_args().refseq
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPLICEWISE_CACHE"] = folder
        annotation, printed = Path(folder, "genes.gtf.gz"), Path(folder, "printed")
        lines, rows = write_copies(refseq, annotation), []
        for name, repeats in (("first", 1), ("later", 3)):
            usage = measure([sys.executable, "-c", PROGRAM, annotation], None, printed, repeats)
            seconds, transcripts, exons = printed.read_text().split()
            rows.append({"Read": name, "CPU s": float(seconds), "Peak MB": round(usage.peak_mb)})
        index = next(Path(folder).glob("*/*.npz")).stat().st_size
    print(f"{lines} lines, {transcripts} transcripts, {exons} exons; index of {index >> 20} MB")
    print_table(rows)


if __name__ == "__main__":
    main()
