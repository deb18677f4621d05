"""Check one boundary, along with every candidate of its kind nearby."""

import numpy as np

from splicewise.exons.boundaries import Boundaries, is_canonical
from splicewise.exons.check import strand_labels, verdict_columns
from splicewise.exons.judges import Model, load_judge
from splicewise.exons.rivals import NEARBY
from splicewise.exons.verdicts import judge_boundaries
from splicewise.formats.annotation import Intervals
from splicewise.formats.columns import Columns, take
from splicewise.formats.rows import Labels
from splicewise.genome.motifs import SITES, Site
from splicewise.genome.sequence import Genome


def check_nearby(
    genome: Genome, contig: str, junction: int, site: Site, strand: str, model: Model
) -> Columns:
    """The columns of `check`: the given boundary first, then its rivals from the best down."""
    judge = load_judge(model)
    at = np.arange(max(junction - NEARBY, 0), min(junction + NEARBY, genome.lengths[contig]) + 1)
    zeros, sign = np.zeros_like(at), np.full(len(at), 1 if strand == "+" else -1, np.int8)
    # An exon of no length has both an acceptor and a donor at its junction.
    exons = Intervals(zeros, at, at, sign, zeros, zeros)
    boundaries = Boundaries.of([contig], exons, zeros.astype(bool))
    verdicts = judge_boundaries(boundaries, genome, judge)

    acceptor, distance = site == "acceptor", abs(boundaries.junction - junction)
    rival = is_canonical(verdicts.motif, acceptor, judge.weighs_motif) & ~np.isnan(verdicts.score)
    order = np.lexsort((distance, -verdicts.score, distance > 0))
    rows = order[((boundaries.acceptor == acceptor) & (rival | (distance == 0)))[order]]
    judged = verdict_columns(verdicts)
    columns: Columns = {
        "contig": Labels(boundaries.contig, [contig]),
        "junction": boundaries.junction,
        "strand": strand_labels(boundaries.strand),
        "site": Labels(boundaries.acceptor.astype(np.int8), SITES),
        **{name: judged[name] for name in ("score", "verdict", "motif", "rule")},
        "reason": Labels(verdicts.ruling, [ruling.reason for ruling in verdicts.rulings]),
    }
    return {name: take(column, rows) for name, column in columns.items()}
