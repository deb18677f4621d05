"""Compares a sequence with an edited copy of it: every site that is lost or gained."""

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.errors import UsageError
from splicewise.formats.dna import A, Bases, C, G, N, T, encode, reverse_complement
from splicewise.formats.files import PathLike
from splicewise.formats.objects import sequence_text
from splicewise.genome.motifs import SITES, Site, Window, cut_windows, find_candidates
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model
from splicewise.variants.copies import Alignment, align_copy

if TYPE_CHECKING:
    import pandas as pd
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

DEFAULT_MODEL = "deep"
_NEARBY = Window(50, 50)  # a site that cannot be scored is listed if an edit lies this near

_MOTIF = {"donor": Window(0, 2), "acceptor": Window(2, 0)}
# How good a dinucleotide is for each site: 0 is no motif, and NaN is unknown.
_GRADES = {site: np.pad(np.zeros((4, 4)), (0, 1), constant_values=np.nan) for site in SITES}
_GRADES["donor"][G, [C, T]] = 1, 2
_GRADES["acceptor"][A, G] = 2

_LOSSES = ("deleted", "motif_destroyed", "weakened")
_GAINS = ("inserted", "motif_created", "strengthened")
_EVENTS = dict.fromkeys(_LOSSES, "loss") | dict.fromkeys(_GAINS, "gain")


class _Sites(NamedTuple):
    """Junctions that correspond. Each field has a row for the reference and one for the copy."""

    junctions: NDArray[np.int64]
    scores: NDArray[np.float64]  # -inf where that sequence has no such junction


def compare_sequences(
    reference: "str | Seq | SeqRecord | Bases",
    edited: "str | Seq | SeqRecord | Bases",
    model: PathLike | SiteModel = DEFAULT_MODEL,
    *,
    strand: Literal["+", "-", "both"] = "both",
    min_change: float = 0.01,
) -> "pd.DataFrame":
    """The sites that the edits change, the largest change in probability first.

    A site is listed if its probability moves by `min_change` or more, if it loses its GT, GC or AG
    however weak it is, or if it lies near an edit and cannot be scored. `event` is `loss`, `gain`
    or `unscored`, and `cause` says more.

    The copy may have any number of substitutions, insertions and deletions. `junction` is on the
    reference and `edited_junction` on the copy. A site that was deleted or inserted has no score
    on the other sequence, and its junction there is the place of the edit.

    >>> table = compare_sequences("CCCAAGGTAAGTCCC", "CCCAAGATAAGTCCC", "maxent")
    >>> table.loc[0, ["strand", "site", "event", "cause"]].tolist()
    ['+', 'donor', 'loss', 'motif_destroyed']
    """
    import pandas as pd

    ref, alt = _as_bases(reference), _as_bases(edited)
    table = changed_sites(ref, alt, load_model(model), strand, min_change)
    return pd.DataFrame({column.name: column.to_numpy() for column in table})


def _as_bases(sequence: object) -> Bases:
    if isinstance(sequence, np.ndarray) and sequence.dtype == np.uint8:
        return sequence
    if (text := sequence_text(sequence)) is None:
        found = type(sequence).__name__
        raise UsageError(f"a sequence is a {found}; expected text, or Biopython's Seq or SeqRecord")
    return encode("".join(text.split()))


def changed_sites(
    ref: Bases, alt: Bases, model: SiteModel, strand: str = "both", min_change: float = 0.01
) -> pl.DataFrame:
    """The table of `compare_sequences`."""
    if strand not in ("+", "-", "both"):
        raise UsageError(f"the strand is {strand!r}; expected +, - or both")
    model, alignment, tables = model.for_edits(), align_copy(ref, alt), []
    # Only sites within reach of an edit can change, and they read as far again.
    start = max(alignment.starts[0, 0] - 2 * model.reach, 0)
    spare = max(len(ref) - alignment.ends[0, -1] - 2 * model.reach, 0)
    ref, alt = ref[start : len(ref) - spare], alt[start : len(alt) - spare]
    lengths = np.array([[len(ref)], [len(alt)]])
    alignment = Alignment._make(np.clip(part - start, 0, lengths) for part in alignment)
    for sign in "+-" if strand == "both" else strand:
        pair = [ref, alt] if sign == "+" else [reverse_complement(ref), reverse_complement(alt)]
        aligned = alignment if sign == "+" else alignment.mirrored()
        for site in SITES:
            for side, sites in enumerate(_follow_candidates(model, site, pair, aligned)):
                causes, listed = _judge(model, site, pair, side, sites, min_change)
                junctions = start + (sites.junctions if sign == "+" else lengths - sites.junctions)
                table = _tabulate(model, site, sign, sites._replace(junctions=junctions), causes)
                tables.append(table.filter(listed))
    # A site that cannot be scored is met among the candidates of both sequences.
    found = pl.concat(tables).unique(
        ["junction", "edited_junction", "strand", "site"], keep="first", maintain_order=True
    )
    size = pl.col("change").abs()
    return found.sort(size, descending=True, nulls_last=True, maintain_order=True)


def _candidates(bases: Bases, site: Site) -> NDArray[np.int64]:
    """Also those that an ambiguous base in the motif may hide."""
    fillers = (A, G, T) if N in bases else (N,)
    filled = (np.where(bases == N, np.uint8(base), bases) for base in fillers)
    return np.unique(np.concatenate([find_candidates(each, site) for each in filled]))


def _follow_candidates(
    model: SiteModel, site: Site, pair: list[Bases], alignment: Alignment
) -> list[_Sites]:
    """The candidates of the reference and those of the copy, each scored on both.

    Of a junction's two readings, one that keeps its motif counts, and then the one that scores
    better. So a site that an insertion or deletion merely moves is not lost.
    """
    own = [_candidates(bases, site) for bases in pair]
    own = [at[alignment.is_near_edit(side, at, model.reach)] for side, at in enumerate(own)]
    readings, exists = zip(*map(alignment.counterparts, (0, 1), own), strict=True)
    scores = [np.empty(len(bases) + 1) for bases in pair]
    for side, bases in enumerate(pair):
        wanted = np.union1d(own[side], readings[1 - side])
        scores[side][wanted] = model.score_at(site, bases, wanted)

    found = []
    for side, other in ((0, 1), (1, 0)):
        theirs = np.where(exists[side], scores[other][readings[side]], -np.inf)
        intact = exists[side] & [_grade(pair[other], at, site) != 0 for at in readings[side]]
        best = np.lexsort((theirs, intact), axis=0)[-1], np.arange(len(own[side]))
        junctions = np.array([own[side], readings[side][best]])
        values = np.array([scores[side][own[side]], theirs[best]])
        found.append(_Sites(junctions[[side, other]], values[[side, other]]))
    return found


def _grade(bases: Bases, junctions: NDArray, site: Site) -> NDArray[np.float64]:
    return _GRADES[site][tuple(cut_windows(bases, junctions, _MOTIF[site]).T)]


def _judge(
    model: SiteModel, site: Site, pair: list[Bases], side: int, sites: _Sites, min_change: float
) -> tuple[NDArray[np.str_], NDArray[np.bool_]]:
    """What befalls each candidate of one side, and whether that is worth a row.

    The reference's candidates can be lost, and the copy's gained.
    """
    other, scorer = 1 - side, model.scorers[site]
    grades = [_grade(bases, at, site) for bases, at in zip(pair, sites.junctions, strict=True)]
    probabilities = model.calibration[site].probability(sites.scores)
    moved = probabilities[side] - probabilities[other] >= max(min_change, 1e-12)
    absent, worse = np.isinf(sites.scores[other]), grades[other] < grades[side]
    broken = (absent | worse) & (grades[side] > 0) & (side == 0)
    unscored = np.isnan(sites.scores).any(axis=0) & ~broken

    seen = scorer.window if scorer.reach <= max(scorer.window) else _NEARBY
    windows = [cut_windows(pair[s], sites.junctions[s, unscored], seen) for s in (0, 1)]
    touched = unscored.copy()
    touched[unscored] = (windows[0] != windows[1]).any(axis=1)
    room = np.array([[len(bases)] for bases in pair]) - sites.junctions
    near_end = (sites.junctions < scorer.window.before) | (room < scorer.window.after)

    gone, motif, shifted = (_LOSSES, _GAINS)[side]
    causes = np.select(
        [unscored & near_end.any(axis=0), unscored, absent, worse],
        ["near_end", "ambiguous_base", gone, motif],
        shifted,
    )
    return causes, moved | broken | touched


def _tabulate(
    model: SiteModel, site: Site, strand: str, sites: _Sites, causes: NDArray[np.str_]
) -> pl.DataFrame:
    scores = np.where(np.isinf(sites.scores), np.nan, sites.scores)
    before, after = model.calibration[site].probability(sites.scores)
    cause = pl.Series(causes, dtype=pl.String)
    columns = {
        "junction": sites.junctions[0],
        "edited_junction": sites.junctions[1],
        "strand": pl.repeat(strand, len(cause), eager=True),
        "site": pl.repeat(site, len(cause), eager=True),
        "event": cause.replace_strict(_EVENTS, default="unscored", return_dtype=pl.String),
        "change": after - before,
        "ref_score": scores[0],
        "alt_score": scores[1],
        "ref_probability": before,
        "alt_probability": after,
        "cause": cause,
    }
    return pl.DataFrame(columns, nan_to_null=True)
