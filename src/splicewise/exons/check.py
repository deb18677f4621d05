"""Check the exon boundaries of an annotation: SpliceProximalCheck, for any file and model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from splicewise.exons.boundaries import MOTIFS, Boundaries, place_features
from splicewise.exons.judges import DEFAULT_MODEL, FALSE, UNDECIDED, VERDICTS, Model, load_judge
from splicewise.exons.verdicts import Verdicts, judge_boundaries
from splicewise.formats.annotation import Annotation, Source, read_features
from splicewise.formats.columns import Columns, to_frame
from splicewise.formats.fasta import Sequences
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.motifs import SITES
from splicewise.genome.sequence import Genome, as_genome

if TYPE_CHECKING:
    import pandas as pd


def strand_labels(strand: NDArray[np.int8]) -> Labels:
    return Labels(strand + 1, ("-", ".", "+"))


def tally(verdict: NDArray[np.int64]) -> str:
    counts = np.bincount(verdict, minlength=len(VERDICTS))
    return ", ".join(f"{count:,} {name}" for name, count in zip(VERDICTS, counts, strict=True))


def verdict_columns(verdicts: Verdicts) -> Columns:
    """What the tables of `check` and `exons` say of each boundary."""
    has_other = ~np.isnan(verdicts.alternative)
    other = np.where(has_other, verdicts.verdict_of(verdicts.alternative_ruling), len(VERDICTS))
    return {
        "score": Fixed(verdicts.score, 2),
        "verdict": Labels(verdicts.verdict, VERDICTS),
        "motif": Labels(verdicts.motif, MOTIFS),
        "rule": Labels(verdicts.ruling, [ruling.rule for ruling in verdicts.rulings]),
        "alternative": Fixed(verdicts.alternative, 0),
        "alternative_score": Fixed(verdicts.alternative_score, 2),
        "alternative_verdict": Labels(other, [*VERDICTS, "none"]),
    }


@dataclass(frozen=True)
class Checked:
    """The features of a file, their boundaries, and a verdict on each."""

    features: Annotation
    boundaries: Boundaries
    verdicts: Verdicts

    def columns(self) -> Columns:
        boundaries, rulings = self.boundaries, self.verdicts.rulings
        # Contigs keep the features' spelling, so that the table can be joined to them.
        contigs = zip(self.features.contigs, boundaries.contigs, strict=True)
        return {
            "contig": Labels(boundaries.contig, [given or found or "" for given, found in contigs]),
            "junction": boundaries.junction,
            "strand": strand_labels(boundaries.strand),
            "site": Labels(boundaries.acceptor.astype(np.int8), SITES),
            **verdict_columns(self.verdicts),
            "feature": Labels(boundaries.feature, self.features.transcripts),
            "reason": Labels(self.verdicts.ruling, [ruling.reason for ruling in rulings]),
        }

    def rejected(self) -> NDArray[np.bool_]:
        """For each feature, whether any of its boundaries is false."""
        rejected = np.zeros(len(self.features.transcripts), bool)
        rejected[self.boundaries.feature[self.verdicts.verdict == FALSE]] = True
        return rejected

    def summary(self) -> list[str]:
        """Lines that count the verdicts, and say why boundaries were left undecided."""
        verdict, rejected = self.verdicts.verdict, self.rejected()
        if not len(verdict):
            return [f"{self.features.source} has no splice sites: each transcript has one exon"]
        lines = [
            f"{len(verdict):,} boundaries: {tally(verdict)}",
            f"{rejected.sum():,} of {len(rejected):,} features have a false boundary",
        ]
        counts = np.bincount(self.verdicts.ruling, minlength=len(self.verdicts.rulings))
        for (rule, kind, reason), count in zip(self.verdicts.rulings, counts, strict=True):
            if count and (kind == UNDECIDED or rule == "motif"):
                lines.append(f"{count:,} {VERDICTS[kind]} by the rule {rule}: {reason}")
            if rule == "motif" and count > max(10, len(verdict) / 2):
                lines.append(
                    "most boundaries lack their GT or AG: check the assembly and the strands, and "
                    "that BED rows are exons (not introns) that count from 0"
                )
        return lines


def check_features(
    sequences: Sequences | Genome,
    features: Source | Annotation,
    model: Model = DEFAULT_MODEL,
    keep: float | None = None,
    threads: int = 1,
) -> Checked:
    """`check_boundaries`, with the result as arrays."""
    judge = load_judge(model, keep)
    annotation = features if isinstance(features, Annotation) else read_features(features)
    genome = as_genome(sequences)
    boundaries = place_features(annotation, genome)
    return Checked(annotation, boundaries, judge_boundaries(boundaries, genome, judge, threads))


def check_boundaries(
    sequences: Sequences | Genome,
    features: Source | Annotation,
    model: Model = DEFAULT_MODEL,
    keep: float | None = None,
    threads: int = 1,
) -> "pd.DataFrame":
    """A row for each boundary: its verdict, the rule behind it, and the best site within 50 nt.

    `sequences` is a FASTA file's path, its content as bytes, or a dict of sequences. `features`
    is the path or content of a BED, GTF, GFF3, SJ.out.tab or MZEF file. With a site model, `keep`
    sets the share of real sites to accept.

    >>> dna = "ACGTCTCTTTTCTTTCTCCAG" + "GTGACCAAGCTGAAGGACCTGAAG" + "GTAAGTCTCCATG"
    >>> table = check_boundaries({"x": dna}, b"x 21 41 exon 0 +", model="published")
    >>> table[["junction", "site", "verdict", "rule", "alternative"]]
       junction      site verdict   rule  alternative
    0        21  acceptor    real   VIII           30
    1        41     donor   false  motif           45
    """
    return to_frame(check_features(sequences, features, model, keep, threads).columns())
