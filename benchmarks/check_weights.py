"""Fit the few weights of `check` on GRCh37's chrX, and print them for `odds.py` and `support.py`.

python benchmarks/check_weights.py results/downloads/chrX.fa.gz --minimap2 minimap2

The weights of reads build on those of sites, so copy the first line into the code and run again.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from check_accuracy import read_genes
from scipy.optimize import minimize

from splicewise.exons import odds
from splicewise.exons.boundaries import GC, is_canonical
from splicewise.exons.check.decisions import log_odds_wrong
from splicewise.exons.check.run import check_features
from splicewise.exons.check.support import READ_WEIGHTS, ReadWeights, read_terms
from splicewise.genome.sequence import Genome
from splicewise_studies.boundaries import trials

# What right and wrong boundaries are taken to consist of.
OTHER_ISOFORMS = 0.01
SLIPS = {"nearest": 0.55, "nearby": 0.15, "blind": 0.15, "far": 0.15}
# The share of junctions that are wrong with nothing to show it, as in a paralogue of the gene.
UNEXPLAINED = 0.003


def doubts(cases, genome):
    """A function from weights to the doubt of each case's boundary."""
    checked = check_features(genome, trials.as_junctions(cases))
    judged, rows = checked.verdicts, trials.rows_of(cases)
    rows = rows[
        ~np.isnan(judged.own[rows]) & (checked.evidence.length[rows] > -5) & ~judged.minor[rows]
    ]
    motif = judged.motif[rows]
    has_motif, gc = is_canonical(motif, checked.claims.boundaries.acceptor[rows]), motif == GC
    evidence, rivals = judged.evidence[rows].astype(float), judged.rivals[rows].astype(float)

    def doubt(weights):
        own = odds.claimed(evidence, has_motif, gc, False, weights)
        return odds.doubt(own, rivals, weights)

    return doubt


def fit_sites(genes, sites, genome):
    real = [(edge, t) for t in genes for edge in range(1, t.exons.size - 1)]
    parts = [
        (real, 1 - OTHER_ISOFORMS, 1),
        (trials.all_other_sites(genes, sites), OTHER_ISOFORMS, 1),
    ]
    parts += [(trials.all_slips(genes, slip, genome), share, -1) for slip, share in SLIPS.items()]
    parts = [(doubts(cases, genome), share, sign) for cases, share, sign in parts]

    def loss(values):
        weights = odds.Weights(*values)
        return sum(share * np.logaddexp(0, sign * of(weights)).mean() for of, share, sign in parts)

    # Few real donors are GC, so their weight is held to what the rarity of GC can explain.
    bounds = [(None, 4 if name == "gc" else None) for name in odds.Weights._fields]
    return odds.Weights(*minimize(loss, odds.WEIGHTS, bounds=bounds).x.round(1).tolist())


def fit_reads(sam, introns, genome):
    checked = check_features(genome, sam)
    spans, support, evidence = checked.claims.spans, checked.claims.support, checked.evidence
    right = np.array([pair in introns for pair in zip(spans.start, spans.end, strict=True)])
    # Each junction is seen twice: with its overhang, and as in a file that gives none.
    supports = support, replace(support, overhang=support.overhang * np.nan)
    terms = np.stack([read_terms(spans, each) for each in supports])
    groups = np.arange(len(spans)).repeat(2), len(spans)
    before = log_odds_wrong(evidence.own, evidence.doubt, evidence.length, *groups, odds.PRIOR)

    def loss(values):
        wrong = odds.probability_of(before - terms @ [*values, READ_WEIGHTS.many])
        wrong = UNEXPLAINED + (1 - UNEXPLAINED) * wrong
        return -np.nansum(np.log(np.where(right, 1 - wrong, wrong) + 1e-12))

    # Only among noisy reads is a full overhang rare in wrong junctions, so it earns little.
    limits = {"single": (None, 1.5), "reads": (0, None)}
    bounds = [limits.get(name, (None, None)) for name in ReadWeights._fields[:-1]]
    return ReadWeights(*minimize(loss, READ_WEIGHTS[:-1], bounds=bounds).x.round(1).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta", help="GRCh37's chrX")
    parser.add_argument("--minimap2", help="the program's path")
    options = parser.parse_args()
    genome = Genome(options.fasta)
    genes, sites = read_genes(genome)
    print(fit_sites(genes, sites, genome))
    if options.minimap2:
        with tempfile.TemporaryDirectory() as folder:
            sam = Path(folder, "reads.sam")
            introns = trials.align_reads(genes, sites, genome, options.minimap2, sam)
            print(fit_reads(sam, introns, genome))


if __name__ == "__main__":
    main()
