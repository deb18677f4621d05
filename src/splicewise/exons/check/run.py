"""One run of `check`: claims, then verdicts on their boundaries, then decisions on features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from splicewise.exons import odds
from splicewise.exons.check.claims import Claims, read_claims
from splicewise.exons.check.decisions import Decisions, Evidence, decide, gather_evidence
from splicewise.exons.check.fit import lacks_motifs, model_misfit
from splicewise.exons.check.isoforms import spare_alternative_sites
from splicewise.exons.check.support import Known, compare
from splicewise.exons.judges import (
    DEFAULT_MODEL,
    JUDGE_NAMES,
    Averaged,
    Model,
    OddsJudge,
    RuleJudge,
    load_judge,
)
from splicewise.exons.verdicts import Verdicts, judge_again, judge_boundaries
from splicewise.formats.annotation import Annotation, Source
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.sites.models.registry import load_model

SECOND_MODEL = "deep"
_IN_DOUBT = 4.0, 7.0  # the log odds for and against a boundary within which it is asked
_MOST_ASKED = 200_000  # boundaries, which take it about two minutes


@dataclass(frozen=True)
class Checked:
    claims: Claims
    verdicts: Verdicts
    evidence: Evidence
    known: Known | None
    model: str  # its name
    by_odds: bool  # false under rules or `keep`, where one false boundary rejects a feature
    misfit: str | None  # why the verdicts cannot be trusted

    @cached_property
    def features(self) -> Decisions:
        """On what `--filtered` keeps or drops."""
        claims = self.claims
        prior = odds.TRANSCRIPT_PRIOR if claims.kind == "transcript" else odds.PRIOR
        groups = claims.boundaries.feature, len(claims.names)
        return decide(self.evidence, self.verdicts, *groups, prior, self.by_odds)

    @cached_property
    def spans(self) -> Decisions:
        """On each intron or lone exon by itself."""
        if self.claims.kind != "transcript":
            return self.features
        count = len(self.claims.spans)
        groups = np.arange(count).repeat(2), count
        return decide(self.evidence, self.verdicts, *groups, odds.PRIOR, self.by_odds)


def check_features(
    genome: Genome,
    features: Source | Annotation,
    model: Model | None = None,
    keep: float | None = None,
    threads: int = 1,
    reference: Source | Transcripts | None = None,
) -> Checked:
    """`features` must be `rereadable`. Without a model, `deep` joins `context` where in doubt."""
    judge = load_judge(DEFAULT_MODEL if model is None else model, keep, by_odds=True)
    by_odds, ruled = isinstance(judge, OddsJudge), isinstance(judge, RuleJudge)
    name = (model if isinstance(model, str) else "rules") if ruled else judge.model.name
    claims = read_claims(features, genome)
    known = None if reference is None else compare(claims, reference, genome)
    verdicts = judge_boundaries(claims.boundaries, genome, judge, threads)
    misfit = lacks_motifs(claims, verdicts, genome)
    if not ruled or name in JUDGE_NAMES:  # other rules do not say which species they are for
        misfit = misfit or model_misfit(claims, verdicts, judge, name)
    if model is None and by_odds:
        second = OddsJudge(Averaged(judge.model, load_model(SECOND_MODEL)))
        doubtful = _in_doubt(gather_evidence(claims, verdicts, known))
        judge_again(verdicts, doubtful, claims.boundaries, genome, second, threads)
        name = second.model.name
    if by_odds and claims.kind == "transcript":
        spare_alternative_sites(claims.boundaries, verdicts)
    evidence = gather_evidence(claims, verdicts, known)
    return Checked(claims, verdicts, evidence, known, name, by_odds, misfit)


def _in_doubt(evidence: Evidence) -> NDArray[np.bool_]:
    """The boundaries on which a second opinion could change a verdict, the closest calls first."""
    wrong = odds.logit(odds.PRIOR) + evidence.doubt - evidence.reads - evidence.length
    doubtful = (wrong > -_IN_DOUBT[0]) & (wrong < _IN_DOUBT[1]) & ~evidence.known
    if doubtful.sum() > _MOST_ASKED:
        doubtful &= abs(wrong) < np.partition(abs(wrong[doubtful]), _MOST_ASKED)[_MOST_ASKED]
    return doubtful
