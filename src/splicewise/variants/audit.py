"""Counts what became of each allele, and stops a run whose files do not belong together."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.vcf import POS, REF, Records, Vcf
from splicewise.genome.contigs import match_contigs, no_shared_contig
from splicewise.genome.sequence import Genome
from splicewise.variants.edits import STATUS_NAMES, Status
from splicewise.variants.scorer import Scored

# A file may open with a mitochondrion of another version, so it is not judged on fewer records.
_FAIR_SAMPLE = 20_000


@dataclass
class Summary:
    """How many ALT alleles had each status."""

    records: int = 0
    alleles: Counter[str] = field(default_factory=Counter)
    near_gaps: int = 0  # rows with a site that could not be scored

    def __str__(self) -> str:
        counts = [f"{self.alleles[name]:,} {name}" for name in STATUS_NAMES if self.alleles[name]]
        text = f"{self.records:,} records, {self.alleles.total():,} ALT alleles"
        text += ": " * bool(counts) + ", ".join(counts)
        if self.near_gaps:
            text += f"; rows with a site left unscored by N or a contig's end: {self.near_gaps:,}"
        return text


class Auditor:
    """Takes each chunk in turn with `add`, and gives its verdict and summary with `finish`."""

    def __init__(self, vcf: Vcf, genome: Genome) -> None:
        self._source, self._genome, self._summary = vcf.name, genome, Summary()
        self._declared = vcf.declared_contigs()
        self._contigs: list[str] = []
        self._placed = self._differing = 0
        self._example = ""

    def add(self, scored: Scored) -> None:
        records, summary = scored.records, self._summary
        summary.records += len(records.position)
        counts = np.bincount(scored.status, minlength=len(Status)).tolist()
        summary.alleles += Counter(dict(zip(STATUS_NAMES, counts, strict=True)))
        summary.near_gaps += int(np.count_nonzero(scored.columns.get("unscored_sites", 0) > 0))
        self._contigs = self._contigs or sorted(records.contigs)

        status = scored.status[np.diff(records.record, prepend=-1) != 0]
        differs = np.isin(status, [Status.REF_MISMATCH, Status.OUTSIDE_CONTIG])
        self._placed += int(np.count_nonzero(status != Status.UNKNOWN_CONTIG))
        self._differing += int(np.count_nonzero(differs))
        if differs.any() and not self._example:
            self._example = _describe(records, int(differs.argmax()))
        if not self._placed and self._declared:
            # A later record may yet match, unless the header rules that out: then this raises.
            match_contigs(self._declared, self._genome.lengths, self._source, self._genome.name)
            self._declared = []
        if self._placed >= _FAIR_SAMPLE:
            self._check_build()

    def finish(self) -> Summary:
        genome = self._genome
        if self._summary.records and not self._placed:
            raise no_shared_contig(self._contigs, genome.lengths, self._source, genome.name)
        self._check_build()
        return self._summary

    def _check_build(self) -> None:
        # On another build, three in four differ. A few slips in a short list are no such sign.
        if self._differing >= 4 + self._placed / 5:
            raise DataError(
                f"{self._source}: REF differs from {self._genome.name} in {self._differing:,} of "
                f"{self._placed:,} records read (such as {self._example}); the VCF may be for "
                "another genome build, such as GRCh37 instead of GRCh38"
            )


def _describe(records: Records, record: int) -> str:
    position, ref = (
        records.text[start:end][:20].tobytes().decode(errors="replace")
        for _, start, end in (records.column(column, record) for column in (POS, REF))
    )
    return f"{ref} at {records.contigs[records.contig[record]]}:{position}"
