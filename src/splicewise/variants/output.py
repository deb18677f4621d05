"""Scored variants as a table, or as the VCF they came from with more INFO fields."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from splicewise.formats.rows import Fixed, Labels, Part, Spans, format_table
from splicewise.formats.vcf import ALT, CHROM, ID, POS, REF, Vcf
from splicewise.formats.vcf_output import InfoField, InfoWriter, escape, join_by_record
from splicewise.genome.motifs import SITES
from splicewise.variants.edits import STATUS_NAMES
from splicewise.variants.haplotypes import best_of_groups, pick
from splicewise.variants.scorer import Scored, VariantScorer

EVENTS = [f"{site}_{event}" for site in SITES for event in ("loss", "gain")]
RECORD_COLUMNS = ["contig", "position", "id", "ref"]
WHOLE_NUMBERS = ("_junction", "_sites")


def result_names(scorer: VariantScorer) -> list[str]:
    """The columns that follow those of the record."""
    genes = ["gene", "gene_id", "strand"] if scorer.annotated else []
    names = ["alt", *genes, *EVENTS, "effect", "status"]
    names += [f"{e}_{detail}" for e in EVENTS for detail in ("junction", "strand", "ref", "alt")]
    for site in SITES if scorer.annotated else ():
        names += [f"{site}_{x}" for x in ("junction", "ref", "alt", "change", "percentile")]
        names += [f"cryptic_{site}_junction", f"cryptic_{site}_score"]
    if scorer.plugin:
        names += [f"MaxEntScan_{x}" for x in ("ref", "alt", "diff") if scorer.annotated]
        details = ("ref", "alt", "ref_comp", "diff", "strand")
        names += [f"MES-SWA_{site}_{detail}" for site in SITES for detail in details]
    return [*names, "unscored_sites"]


def _decimals(name: str) -> int:
    if name.endswith(WHOLE_NUMBERS):
        return 0
    if name.endswith("_percentile"):
        return 1
    return 3 if name in (*EVENTS, "effect") or name.startswith(("MaxEntScan", "MES")) else 2


class _Layout:
    """Turns a chunk's results into columns of text."""

    def __init__(self, scorer: VariantScorer, missing: str, quote: Callable[[str], str]) -> None:
        self.names, self.missing, self.quote = result_names(scorer), missing, quote
        self.genes = scorer.annotated.genes if scorer.annotated else None

    @cached_property
    def _gene_labels(self) -> dict[str, tuple[bytes, np.ndarray]]:
        """Names in one buffer, since `Labels` would join a genome's worth for every chunk."""
        assert self.genes
        labels = {}
        for column, names in (("gene", self.genes.names), ("gene_id", self.genes.ids)):
            encoded = [name.encode() for name in (self.missing, *map(self.quote, names))]
            labels[column] = b"".join(encoded), np.cumsum([0, *map(len, encoded)])
        return labels

    def column(self, name: str, scored: Scored) -> Part:
        if name == "alt":
            return scored.records.alts(scored.allele)
        if name == "status":
            return Labels(scored.status[scored.allele], STATUS_NAMES)
        if name in ("gene", "gene_id"):
            text, edges = self._gene_labels[name]
            return Spans(text, edges[scored.gene + 1], edges[scored.gene + 2])
        if name == "strand" and self.genes:
            values = np.where(scored.gene >= 0, self.genes.strand[scored.gene], 0)
        elif name in scored.columns:
            values = scored.columns[name]
        else:
            return self.missing.encode()
        if name.endswith("strand"):
            return Labels((values > 0) + 2 * (values < 0), [self.missing, "+", "-"])
        return Fixed(values, _decimals(name), missing=self.missing.encode())


class TableFormat:
    """A tab-separated row for each ALT allele and gene."""

    def __init__(self, scorer: VariantScorer) -> None:
        self._layout = _Layout(scorer, "NA", lambda name: " ".join(name.split()))
        self.names = [*RECORD_COLUMNS, *self._layout.names]
        self.header = "\t".join(self.names).encode() + b"\n"

    def format(self, scored: Scored) -> bytes:
        record = scored.records.record[scored.allele]
        given = [scored.records.column(column, record) for column in (CHROM, POS, ID, REF)]
        return format_table([*given, *(self._layout.column(n, scored) for n in self._layout.names)])


class VcfFormat:
    """Every record as it was, with three fields to filter on and one that holds the whole table."""

    def __init__(self, scorer: VariantScorer, vcf: Vcf) -> None:
        self._layout = _Layout(scorer, ".", escape)
        model = escape(scorer.model.name).replace('"', "").replace("\\", "")
        fields = [
            ("SW_MAX", "A", "Float", "Largest loss or gain of a splice site, from 0 to 1"),
            ("SW_EFFECT", "A", "Float", "Largest change at a nearest exon, from -1 (weaker) to 1"),
            ("SW_STATUS", "A", "String", "scored, or why the allele was not"),
            (
                "Splicewise",
                ".",
                "String",
                f"Splicing effect of each ALT allele on each gene, by the model {model}. "
                f"Format: {'|'.join(self._layout.names)}",
            ),
        ]
        self._writer = InfoWriter(vcf.header, [InfoField(*field) for field in fields])
        self.header = self._writer.header

    def format(self, scored: Scored) -> bytes:
        records, alleles = scored.records, len(scored.status)
        missing = np.full(len(scored.allele), np.nan)
        largest = np.maximum.reduce([scored.columns.get(name, missing) for name in EVENTS])
        effect = scored.columns.get("effect", missing)
        by_allele: dict[str, Part] = {
            key: Fixed(pick(x, best_of_groups(scored.allele, abs(x), alleles)), 3, missing=b".")
            for key, x in (("SW_MAX", largest), ("SW_EFFECT", effect))
        }
        by_allele["SW_STATUS"] = Labels(scored.status, STATUS_NAMES)
        # A record without ALT alleles must have no values in a field that has one for each.
        alts = records.column(ALT)
        no_alt = (alts.ends - alts.starts == 1) & (records.text[alts.starts] == ord("."))
        values = []
        for key, part in by_allele.items():
            joined = join_by_record(key, [part], records.record)
            values.append(joined._replace(ends=np.where(no_alt, joined.starts, joined.ends)))
        parts = [
            p for name in self._layout.names for p in (b"|", self._layout.column(name, scored))
        ]
        values.append(join_by_record("Splicewise", parts[1:], records.record[scored.allele]))
        return self._writer.format(records, values)
