"""Measure `check` with its defaults on a chromosome's canonical transcripts and simulated reads.

python benchmarks/check_accuracy.py results/downloads/chr20.fa.gz --minimap2 minimap2

GRCh37's chr20 is the test set, and chrX guided the design. Without --minimap2, reads are skipped.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from timing import print_table

from splicewise import check_boundaries, check_introns, check_transcripts
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import read_transcripts
from splicewise_studies.boundaries import trials

GENCODE = Path(__file__).parents[1] / "resources/gencode"


def row(measure, part, whole):
    return {"Measure": measure, "Count": f"{part:,} of {whole:,}", "Share": f"{part / whole:.2%}"}


def share(measure, flags):
    return row(measure, int(flags.sum()), len(flags))


def transcript_rows(genes, genome, model):
    done = trials.try_transcripts(genes, genome, model, copies=4)
    yield row("Real transcripts kept", done.kept, done.real)
    table = check_transcripts(genome, trials.as_bed(genes), model)
    yield share(
        "... of those with 20 introns or more", table.verdict[table.introns >= 20] != "false"
    )
    yield row("Transcripts with a moved boundary dropped", done.dropped, done.copies)
    yield row("... repaired by --corrected", done.repaired, done.copies)
    yield row("Real boundaries that --corrected moves", done.wrongly_moved, done.boundaries)


def site_rows(genes, sites, genome, model):
    table = check_boundaries(genome, trials.as_bed(genes), model)
    yield share("Real boundaries not called false", table.verdict != "false")
    gc = table[(table.site == "donor") & (table.motif == "GC")]
    yield share("... of GC donors", gc.verdict != "false")
    others = trials.boundaries_of(trials.all_other_sites(genes, sites), genome, model)
    yield share("... of other isoforms' sites within 200 nt", others.verdict != "false")
    slips = trials.boundaries_of(trials.all_slips(genes, "nearby", genome), genome, model)
    yield share(
        "Boundaries moved to a GT, GC or AG within 50 nt called false", slips.verdict == "false"
    )


def calibration_rows(genes, genome, model):
    """Among introns of which a tenth are wrong, as the probabilities assume."""
    real = check_introns(genome, trials.as_bed(genes), model).probability.dropna()
    moved = trials.all_slips(genes, "nearest", genome)
    wrong = check_introns(genome, trials.as_junctions(moved), model).probability.dropna()
    edges = [0, 0.1, 0.5, 0.9, 0.99, 1]
    stated = np.r_[real, wrong]
    weights = np.r_[np.full(len(real), 0.9 / len(real)), np.full(len(wrong), 0.1 / len(wrong))]
    bins = np.digitize(stated, edges[1:-1])
    for number in np.unique(bins):
        inside = weights * (bins == number)
        yield {
            "Intron's probability": f"{edges[number]} to {edges[number + 1]}",
            "Mean": f"{np.average(stated, weights=inside):.3f}",
            "Share right": f"{inside[: len(real)].sum() / inside.sum():.3f}",
        }


def junction_rows(genes, sites, genome, options):
    with tempfile.TemporaryDirectory() as folder:
        sam = Path(folder, "reads.sam")
        introns = trials.align_reads(genes, sites, genome, options.minimap2, sam)
        table = check_introns(genome, sam, options.model)
    pairs = list(zip(table.start, table.end, strict=True))
    main = {pair for t in genes for pair in map(tuple, t.introns.tolist())}
    right, canonical = (np.array([pair in each for pair in pairs]) for each in (introns, main))
    yield share("minimap2's right junctions kept", table.verdict[right] != "false")
    yield share("... of canonical transcripts", table.verdict[canonical] != "false")
    yield share("minimap2's wrong junctions dropped", table.verdict[~right] == "false")


def read_genes(genome):
    genes = read_transcripts(GENCODE / "gencode_v24_canonical.bed.gz").on_genome(genome)
    sites = trials.read_all_sites(GENCODE / "gencode_v37_sites.tsv.gz")
    return [t for t in genes if len(t.introns)], sites


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta", help="GRCh37's chr20 or chrX")
    parser.add_argument("--minimap2", help="the program's path")
    parser.add_argument("--model", help="instead of the default")
    options = parser.parse_args()
    genome = Genome(options.fasta)
    genes, sites = read_genes(genome)
    rows = [*transcript_rows(genes, genome, options.model)]
    rows += site_rows(genes, sites, genome, options.model)
    if options.minimap2:
        rows += junction_rows(genes, sites, genome, options)
    print_table(rows)
    print()
    print_table([*calibration_rows(genes, genome, options.model)])


if __name__ == "__main__":
    main()
