"""Check one boundary, along with every candidate of its kind nearby."""

from typing import cast

import numpy as np

from splicewise.exons import odds
from splicewise.exons.boundaries import Boundaries, is_canonical
from splicewise.exons.judges import Model, load_judge
from splicewise.exons.rivals import DECAY, NEARBY
from splicewise.exons.verdicts import judge_boundaries, strand_labels
from splicewise.formats.annotation import Intervals
from splicewise.formats.columns import Columns, take
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.motifs import SITES, Site
from splicewise.genome.sequence import Genome


def check_nearby(
    genome: Genome, contig: str, junction: int, site: Site, strand: str, model: Model
) -> Columns:
    """The columns of `check`: the given boundary first, then its rivals from the likeliest down.

    Each row's `probability` is that of being the site which the given boundary was meant for.
    """
    judge = load_judge(model, by_odds=True)
    at = np.arange(max(junction - NEARBY, 0), min(junction + NEARBY, genome.lengths[contig]) + 1)
    zeros, sign = np.zeros_like(at), np.full(len(at), 1 if strand == "+" else -1, np.int8)
    # An exon of no length has both an acceptor and a donor at its junction.
    exons = Intervals(zeros, at, at, sign, zeros, zeros)
    boundaries = Boundaries.of([contig], exons, zeros.astype(bool))
    verdicts = judge_boundaries(boundaries, genome, judge)

    acceptor, distance = site == "acceptor", abs(boundaries.junction - junction)
    rival = is_canonical(verdicts.motif, acceptor, judge.weighs_motif) & ~np.isnan(verdicts.score)
    weight = verdicts.evidence - distance / DECAY
    order = np.lexsort((boundaries.junction * sign[0], -weight, distance > 0))
    rows = order[((boundaries.acceptor == acceptor) & (rival | (distance == 0)))[order]]
    judged = verdicts.columns()
    columns: Columns = {
        "contig": Labels(boundaries.contig, [contig]),
        "junction": boundaries.junction,
        "strand": strand_labels(boundaries.strand),
        "site": Labels(boundaries.acceptor.astype(np.int8), SITES),
        **{name: judged[name] for name in ("score", "verdict", "motif", "rule")},
        **verdicts.explanations(),
    }
    own, others = rows[0], rows[1:]
    chances = odds.chance_of_rival(verdicts.own[own], verdicts.rivals[own], weight[others])
    cast(Fixed, columns["probability"]).values[others] = chances
    return {name: take(column, rows) for name, column in columns.items()}
