"""How many published HGVS names give their published allele, and how fast.

    python benchmarks/names.py TABLE

TABLE is tab-separated, with the columns name, contig, position, ref and alt, on GRCh38. If it has
a column `set`, only the `clinical` rows count. Times are CPU seconds; run it twice, because the
first run downloads and indexes.
"""

import csv
import sys
from collections import Counter
from itertools import cycle, islice
from time import process_time

from splicewise.formats.dna import decode
from splicewise.formats.files import open_text
from splicewise.genome.builds import open_reference
from splicewise.genome.hgvs import resolve

FLANK = 3000


def timed(label, work):
    start = process_time()
    result = work()
    print(f"{label}: {process_time() - start:.2f} s")
    return result


def haplotype(contig, position, ref, alt, around):
    """Two spellings of one allele give the same bases."""
    before = genome.fetch(contig, around - FLANK, position - 1)
    after = genome.fetch(contig, position - 1 + len(ref), around + FLANK)
    return contig, decode(before) + alt + decode(after)


with open_text(sys.argv[1]) as table:
    rows = csv.DictReader(table, delimiter="\t")
    rows = [row for row in rows if row.get("set", "clinical") == "clinical"]
genome, genes = timed("opening GRCh38", lambda: open_reference("GRCh38"))
timed("the first name", lambda: resolve(rows[0]["name"], genes, genome))
names = islice(cycle(row["name"] for row in rows), 10_000)
alleles = timed("10,000 names", lambda: [resolve(name, genes, genome) for name in names])

outcomes = Counter()
for row, allele in zip(rows, alleles, strict=False):
    outcome, position = "not placed", int(row["position"])
    if allele.placed:
        published = haplotype(row["contig"], position, row["ref"], row["alt"], position)
        outcome = "right" if haplotype(*allele[:4], position) == published else "WRONG"
    outcomes[outcome, allele.status] += 1
    if outcome != "right":
        print(row["name"], allele.status, allele.reason, sep="\t", file=sys.stderr)
for (outcome, status), count in outcomes.most_common():
    print(count, outcome, status, sep="\t")
