"""Counts what became of each allele, and stops a run whose files do not belong together."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from splicewise.errors import DataError
from splicewise.genome.contigs import match_contigs, no_shared_contig
from splicewise.genome.sequence import Genome
from splicewise.variants.inputs import Source
from splicewise.variants.score import VERDICTS

# A file may open with a mitochondrion of another version, so it is not judged on fewer records.
_FAIR_SAMPLE = 20_000


@dataclass
class Summary:
    """How many ALT alleles had each status, and each verdict on the transcript that fares worst."""

    records: int = 0
    alleles: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        order = sorted(self.alleles, key=lambda name: (name != "scored", name))
        counts = {"record": self.records, "ALT allele": self.alleles.total()}
        text = ", ".join(f"{count:,} {noun}" + "s" * (count != 1) for noun, count in counts.items())
        text += ": " * bool(order) + ", ".join(f"{self.alleles[name]:,} {name}" for name in order)
        if self.verdicts:
            text += "; " + ", ".join(f"{self.verdicts[name]:,} {name}" for name in VERDICTS[::-1])
        return text


class Auditor:
    """Takes each batch's table in turn with `add`, and gives its last word with `finish`."""

    def __init__(self, source: Source, genome: Genome, summary: Summary) -> None:
        self._source, self._genome, self._summary = source, genome, summary
        self._declared = source.vcf.declared_contigs() if source.vcf else []
        self._contigs: list[str] = []
        self._placed = self._differing = 0
        self._example = ""

    def add(self, table: pl.DataFrame) -> None:
        summary = self._summary
        table = table.select(
            "record", "allele", "contig", "position", "ref", "status", "score", "verdict"
        )
        alleles = table.sort("allele", "score", descending=[False, True], nulls_last=True)
        alleles = alleles.filter(pl.col("allele").is_first_distinct())
        summary.alleles += Counter(dict(alleles["status"].value_counts().rows()))
        summary.verdicts += Counter(dict(alleles["verdict"].drop_nulls().value_counts().rows()))
        records = alleles.filter(pl.col("record").is_first_distinct())
        summary.records += len(records)
        self._contigs = self._contigs or sorted(records["contig"].drop_nulls().unique())

        differing = records.filter(pl.col("status").is_in(["ref_mismatch", "outside_contig"]))
        self._placed += int((records["status"] != "unknown_contig").sum())
        self._differing += len(differing)
        if len(differing) and not self._example and self._source.vcf:
            contig, position, ref = differing.select("contig", "position", "ref").row(0)
            self._example = f" (such as {ref[:20]} at {contig}:{position})"
        if not self._placed and self._declared:
            # A later record may yet match, unless the header rules that out: then this raises.
            match_contigs(
                self._declared, self._genome.lengths, self._source.name, self._genome.name
            )
            self._declared = []
        if self._placed >= _FAIR_SAMPLE:
            self._check_build()

    def finish(self) -> None:
        genome = self._genome
        if self._contigs and not self._placed:
            raise no_shared_contig(self._contigs, genome.lengths, self._source.name, genome.name)
        self._check_build()

    def _check_build(self) -> None:
        # On another build, three in four differ. A few slips in a short list are no such sign.
        if self._differing >= 4 + self._placed / 5:
            raise DataError(
                f"{self._source.name}: REF differs from {self._genome.name} in {self._differing:,} "
                f"of {self._placed:,} records read{self._example}; they may be for another genome "
                "build, such as GRCh37 instead of GRCh38"
            )
