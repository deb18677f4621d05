"""`check` for Python."""

import warnings
from contextlib import nullcontext
from typing import TYPE_CHECKING

from splicewise.exons.check.claims import rereadable
from splicewise.exons.check.run import check_features
from splicewise.exons.check.tables import Per, table
from splicewise.exons.judges import Model
from splicewise.formats.annotation import Annotation, Source
from splicewise.formats.columns import to_frame
from splicewise.formats.fasta import Sequences
from splicewise.genome.sequence import Genome, as_genome

if TYPE_CHECKING:
    import pandas as pd


def check_boundaries(
    sequences: Sequences | Genome,
    features: Source | Annotation,
    model: Model | None = None,
    keep: float | None = None,
    threads: int = 1,
    *,
    reference: Source | None = None,
) -> "pd.DataFrame":
    """A row for each boundary: its verdict, the rule behind it, and the likeliest site nearby.

    `sequences` is a FASTA file's path, its content as bytes, or a dict of sequences. `features`
    is the path or content of an annotation or junction file, or the path of spliced alignments.
    The default model is `context`, with `deep` where that leaves doubt. With `keep`, a site model
    accepts about that share of real sites. `reference` is an annotation of known introns.

    >>> dna = "ACGTCTCTTTTCTTTCTCCAG" + "GTGACCAAGCTGAAGGACCTGAAG" + "GTAAGTCTCCATG"
    >>> table = check_boundaries({"x": dna}, b"x 21 41 exon 0 +", model="published")
    >>> table[["junction", "site", "verdict", "rule", "alternative"]]
       junction      site verdict   rule  alternative
    0        21  acceptor    real   VIII           30
    1        41     donor   false  motif           45
    """
    return _check("boundary", sequences, features, model, keep, threads, reference)


def check_introns(
    sequences: Sequences | Genome,
    features: Source | Annotation,
    model: Model | None = None,
    keep: float | None = None,
    threads: int = 1,
    *,
    reference: Source | None = None,
) -> "pd.DataFrame":
    """A row for each intron or junction, with the probability that it is right, and the reason.

    The arguments are those of `check_boundaries`.
    """
    return _check("intron", sequences, features, model, keep, threads, reference)


def check_transcripts(
    sequences: Sequences | Genome,
    features: Source | Annotation,
    model: Model | None = None,
    keep: float | None = None,
    threads: int = 1,
    *,
    reference: Source | None = None,
) -> "pd.DataFrame":
    """A row for each transcript, with the probability that all its boundaries are right.

    The arguments are those of `check_boundaries`.
    """
    return _check("transcript", sequences, features, model, keep, threads, reference)


def _check(
    per: Per,
    sequences: Sequences | Genome,
    features: Source | Annotation,
    model: Model | None,
    keep: float | None,
    threads: int,
    reference: Source | None,
) -> "pd.DataFrame":
    opened = nullcontext(features) if isinstance(features, Annotation) else rereadable(features)
    with opened as source:
        checked = check_features(as_genome(sequences), source, model, keep, threads, reference)
    if checked.misfit:
        warnings.warn(checked.misfit, stacklevel=3)
    return to_frame(table(checked, per))
