"""The tables of `check`, and its summary."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.exons.boundaries import MOTIFS
from splicewise.exons.check.decisions import RULE, RULINGS, Decisions
from splicewise.exons.check.run import Checked
from splicewise.exons.check.support import CLASSES
from splicewise.exons.judges import FALSE, UNDECIDED, VERDICTS
from splicewise.exons.verdicts import strand_labels, tally
from splicewise.formats.columns import Columns, take
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.motifs import SITES
from splicewise.genome.transcripts import Transcripts

Per = Literal["boundary", "intron", "transcript"]
_PAIRS = [f"{donor}-{acceptor}" for donor in MOTIFS for acceptor in MOTIFS]


def table(checked: Checked, per: Per) -> Columns:
    return {"boundary": _boundaries, "intron": _introns, "transcript": _transcripts}[per](checked)


def contig_labels(checked: Checked, contig: NDArray) -> Labels:
    # Contigs keep the features' spelling, so that a table can be joined to them.
    names = zip(checked.claims.contigs, checked.claims.boundaries.contigs, strict=True)
    return Labels(contig, [given or found or "" for given, found in names])


def site_columns(checked: Checked) -> Columns:
    boundaries = checked.claims.boundaries
    return {
        "contig": contig_labels(checked, boundaries.contig),
        "junction": boundaries.junction,
        "strand": strand_labels(boundaries.strand),
        "site": Labels(boundaries.acceptor.astype(np.int8), SITES),
    }


def _boundaries(checked: Checked) -> Columns:
    feature, verdicts = checked.claims.boundaries.feature, checked.verdicts
    return {
        **site_columns(checked),
        **verdicts.columns(),
        "feature": Labels(feature, checked.claims.names),
        **verdicts.explanations(),
        "alternative_probability": Fixed(verdicts.alternative_probability, 3),
        "feature_verdict": Labels(checked.features.verdict[feature], VERDICTS),
    }


def _decided(decisions: Decisions) -> Columns:
    return {
        "probability": Fixed(decisions.probability, 3),
        "verdict": Labels(decisions.verdict, VERDICTS),
        "rule": Labels(decisions.ruling, [ruling.rule for ruling in RULINGS]),
    }


def _explained(checked: Checked, decisions: Decisions) -> Columns:
    """The boundary most in doubt, the site that it may have missed, and the reason in words."""
    boundaries, verdicts, weakest = checked.claims.boundaries, checked.verdicts, decisions.weakest
    likely = np.where(verdicts.alternative_probability >= 0.5, verdicts.alternative, np.nan)
    return {
        "weakest": Fixed(np.append(boundaries.junction, np.nan)[weakest], 0),
        "weakest_site": Labels(np.append(boundaries.acceptor, 2)[weakest], [*SITES, "none"]),
        "alternative": Fixed(np.append(likely, np.nan)[weakest], 0),
        "reason": Labels(decisions.ruling, [ruling.reason for ruling in RULINGS]),
    }


def donors_and_acceptors(checked: Checked) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The two boundaries of each span."""
    acceptor = checked.claims.boundaries.acceptor
    return np.flatnonzero(~acceptor), np.flatnonzero(acceptor)


def _introns(checked: Checked) -> Columns:
    claims, verdicts = checked.claims, checked.verdicts
    if claims.kind == "exon":
        raise DataError(
            f"{claims.source} holds lone exons, which have no introns between them; "
            "ask for a row per boundary or per transcript"
        )
    spans, strand = claims.spans, claims.boundaries.strand[::2]
    donor, acceptor = donors_and_acceptors(checked)
    pair = verdicts.motif[donor].astype(np.int16) * len(MOTIFS) + verdicts.motif[acceptor]
    columns: Columns = {
        "contig": contig_labels(checked, spans.contig),
        "start": spans.start,
        "end": spans.end,
        "strand": strand_labels(strand),
        **_decided(checked.spans),
        "motif": Labels(pair, _PAIRS),
        "length": spans.end - spans.start,
        "reads": Fixed(claims.support.reads, 0),
        "overhang": Fixed(claims.support.overhang, 0),
        **({"class": Labels(checked.known.classes, CLASSES)} if checked.known else {}),
        "donor_score": Fixed(verdicts.score[donor], 2),
        "acceptor_score": Fixed(verdicts.score[acceptor], 2),
        "feature": Labels(spans.transcript, claims.names),
        **_explained(checked, checked.spans),
    }
    if claims.is_intron.all():
        return columns
    return {name: take(each, np.flatnonzero(claims.is_intron)) for name, each in columns.items()}


def feature_classes(checked: Checked) -> NDArray[np.int8]:
    """The newest class among each feature's spans, or one past `CLASSES` if it has none."""
    classes = np.full(len(checked.claims.names), -1, np.int8)
    if checked.known:
        np.maximum.at(classes, checked.claims.spans.transcript, checked.known.classes)
    return np.where(classes < 0, len(CLASSES), classes).astype(np.int8)


def _transcripts(checked: Checked) -> Columns:
    claims, annotation = checked.claims, checked.claims.annotation
    if annotation is None or claims.kind == "junction":
        raise DataError(
            f"{claims.source} gives junctions, not transcripts; ask for a row per intron"
        )
    genes, spans = Transcripts.from_annotation(annotation), claims.spans
    strand = genes.strand.copy()
    strand[spans.transcript] = claims.boundaries.strand[::2]
    classes = Labels(feature_classes(checked), [*CLASSES, "none"])
    return {
        "contig": contig_labels(checked, genes.contig),
        "start": genes.start,
        "end": genes.end,
        "strand": strand_labels(strand),
        "feature": Labels(np.arange(len(genes)), claims.names),
        "gene": Labels(genes.gene, genes.genes),
        **_decided(checked.features),
        "introns": np.diff(genes.first_exon) - 1,
        **({"class": classes} if checked.known else {}),
        **_explained(checked, checked.features),
    }


def summary(checked: Checked) -> list[str]:
    """Lines that count the verdicts, and say why features are false or undecided."""
    claims, verdicts, features = checked.claims, checked.verdicts, checked.features
    if not len(claims.spans):
        return [f"{claims.source} has no splice sites: each transcript has one exon"]
    lines = [f"{len(verdicts.ruling):,} boundaries: {tally(verdicts.verdict)}"]
    counts = np.bincount(verdicts.ruling, minlength=len(verdicts.rulings))
    for (rule, verdict, reason), count in zip(verdicts.rulings, counts, strict=True):
        if count and verdict == UNDECIDED:
            lines.append(f"  {count:,} undecided ({rule}): {reason}")
    lines.append(f"{len(claims.names):,} {claims.kind}s: {tally(features.verdict)}")
    counts = np.bincount(features.ruling, minlength=len(RULINGS))
    for (rule, verdict, reason), count in zip(RULINGS, counts, strict=True):
        if count and verdict in (FALSE, UNDECIDED):
            lines.append(f"  {count:,} {VERDICTS[verdict]} ({rule}): {reason}")
    if checked.known:
        classes = zip(np.bincount(feature_classes(checked), minlength=3), CLASSES, strict=False)
        lines.append("Against the reference: " + ", ".join(f"{n:,} {name}" for n, name in classes))
    elif marked := counts[RULE["known"]]:
        lines.append(
            f"{marked:,} junctions are real because STAR marks them as annotated; after a "
            "two-pass run, give --reference"
        )
    if claims.annotation and claims.annotation.empty_rows:
        lines.append(f"{claims.annotation.empty_rows:,} rows hold no base, and were not judged")
    return lines
