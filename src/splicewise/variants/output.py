"""The table as text, or inside the VCF that it came from."""

import numpy as np
import polars as pl

from splicewise.errors import UsageError
from splicewise.formats.spreadsheets import FORMULA
from splicewise.formats.vcf import Records
from splicewise.formats.vcf_output import InfoField, InfoWriter, escape, escaped
from splicewise.variants.changes import EVENTS
from splicewise.variants.inputs import Source
from splicewise.variants.table import GIVEN

_USERS_TEXT = ("contig", "id", "ref", "alt", "gene", "gene_id", "transcript")
_SUSPECT = r'[\t\r\n]|^[\s"]*[-+=@]'  # quicker to look for than what `_as_cell` changes
_FIELDS = [
    InfoField("SW_SCORE", "A", "Float", "How likely the allele is to alter splicing, from 0 to 1"),
    InfoField("SW_VERDICT", "A", "String", "likely, uncertain or unlikely"),
    InfoField("SW_CONSEQUENCE", "A", "String", "The predicted change that goes with that score"),
    InfoField("SW_MAX", "A", "Float", "Largest loss or gain of a splice site, from 0 to 1"),
    InfoField("SW_EFFECT", "A", "Float", "Largest change at an exon, from -1 (weaker) to 1"),
    InfoField("SW_STATUS", "A", "String", "scored, or why the allele was not"),
]


def _decimals(name: str) -> int:
    if name.endswith("_percentile"):
        return 1
    three = name in (*EVENTS, "score", "effect") or name.startswith(("MaxEntScan", "MES", "SW_"))
    return 3 if three else 2


def rounded(table: pl.DataFrame) -> pl.DataFrame:
    """With each number at the decimals that it is printed with."""
    return table.with_columns(
        pl.col(name).cast(pl.Decimal(18, _decimals(name)), strict=False)
        for name, kind in table.schema.items()
        if kind.is_float()
    )


def kept_names(source: Source, names: list[str]) -> list[str]:
    """The headers of a sheet's own columns; one that is also ours gets `input_` in front."""
    taken, kept = {*names, *source.kept.columns}, []
    for name in source.kept.columns:
        clash = name in names or name in ("allele", "record")
        while clash:
            name = f"input_{name}"
            clash = name in taken
        kept.append(name)
    return kept


def with_kept(table: pl.DataFrame, source: Source, names: list[str]) -> pl.DataFrame:
    if not source.kept.width:
        return table.select(names)
    kept = source.kept[table["record"]]
    kept.columns = kept_names(source, names)
    return table.select(names).hstack(kept)


def _as_cell(text: pl.Expr) -> pl.Expr:
    """On one line, and not to be taken for a formula by a spreadsheet."""
    text = text.str.replace_all(r"[\t\r\n]+", " ")
    return pl.when(text.str.contains(f"(?s)^{FORMULA.pattern}")).then("'" + text).otherwise(text)


class TableFormat:
    """A tab-separated row for each allele and transcript."""

    def __init__(self, source: Source, names: list[str]) -> None:
        self._source, self._names, self._kept = source, names, kept_names(source, names)
        header = pl.select(_as_cell(pl.lit(pl.Series([*names, *self._kept])))).to_series()
        self.header = "\t".join(header).encode() + b"\n"

    def format(self, table: pl.DataFrame, records: Records | None) -> bytes:
        table = rounded(with_kept(table, self._source, self._names))
        users = (each for each in table if each.name in _USERS_TEXT or each.name in self._kept)
        # Under its own name, a column headed like ^this$ would be taken for a pattern.
        texts = (each.name for each in users if each.alias("text").str.contains(_SUSPECT).any())
        table = table.with_columns(
            _as_cell(pl.nth(table.get_column_index(name))).alias(name) for name in texts
        )
        text = table.write_csv(
            include_header=False, separator="\t", null_value="NA", quote_style="never"
        )
        return text.encode()


class VcfFormat:
    """Every record as it was, with fields to filter on and one that holds the whole table."""

    def __init__(self, source: Source, names: list[str], model: str) -> None:
        if source.vcf is None:
            raise UsageError("VCF output needs VCF input; for names, write a table")
        self._names = names[GIVEN.index("alt") :]
        model = escape(model).replace('"', "").replace("\\", "")
        about = f"Splicing effect of each ALT allele on each gene, by the model {model}"
        whole = InfoField("Splicewise", ".", "String", f"{about}. Format: {'|'.join(self._names)}")
        self._writer = InfoWriter(source.vcf.header, [*_FIELDS, whole])
        self.header = self._writer.header

    def format(self, table: pl.DataFrame, records: Records | None) -> bytes:
        assert records
        cells = rounded(table.select(self._names)).with_columns(escaped(pl.col(pl.String)))
        row = cells.select(pl.concat_str(pl.all().cast(pl.String).fill_null("."), separator="|"))
        worst = pl.col("score").fill_null(-1).arg_max()
        strongest = pl.col("effect").abs().fill_null(-1).arg_max()
        by_allele = (
            table.with_columns(row=row.to_series(), largest=pl.max_horizontal(EVENTS))
            .group_by("record", "allele", maintain_order=True)
            .agg(
                SW_SCORE=pl.col("score").max(),
                SW_VERDICT=pl.col("verdict").get(worst),
                SW_CONSEQUENCE=pl.col("consequence").get(worst),
                SW_MAX=pl.col("largest").max(),
                SW_EFFECT=pl.col("effect").get(strongest),
                SW_STATUS=pl.col("status").get(worst),
                Splicewise=pl.col("row").str.join(","),
                no_alt=(pl.col("alt") == ".").all(),
            )
        )
        keys = by_allele.columns[2:-1]
        joined = rounded(by_allele).with_columns(pl.col(keys).cast(pl.String).fill_null("."))
        joined = joined.group_by("record", maintain_order=True).agg(*keys, pl.col("no_alt").all())
        joined = joined.with_columns(pl.col(keys).list.join(","))
        fields = [pl.format(f";{key}={{}}", key) for key in keys]
        # A record without ALT alleles must have no values in a field that has one for each.
        added = joined.select(pl.when("no_alt").then(fields[-1]).otherwise(pl.concat_str(fields)))
        return self._writer.format(records, np.asarray(joined["record"]), added.to_series())
