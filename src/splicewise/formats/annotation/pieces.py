"""Gather the rows of GTF or GFF3, which may come in any order, into transcripts."""

import polars as pl

from splicewise.formats.annotation.labels import read_tags
from splicewise.formats.annotation.lines import parse_span, parse_strand

# GFF3 allows a Sequence Ontology term, one of its children, or its accession.
ROLES = {
    "exon": r"(?:\w*(?:coding|pseudogenic|interior)_)?exon|SO:0000147",
    "cds": r"CDS|SO:0000316",
    "stop": r"stop_codon|SO:0000319",
    "part": r"(?:\w+_|[35]'?-?)?UTR|start_codon|SO:000020[345]",
    "transcript": r"transcript|mRNA",
}
ROLE = pl.col("role")
IS_PIECE = ROLE != "transcript"
# A name may recur on another contig or strand, as the pseudoautosomal genes' do.
NAMED = ("contig", "strand", "name", pl.when("lone").then("line").otherwise(0).alias("alone"))


def with_roles(rows: pl.DataFrame) -> pl.DataFrame:
    """Add the `role` of each row's type, which is null for those that transcripts do not need."""
    roles = (
        pl.when(pl.col("type").str.contains(f"(?i)^(?:{types})$")).then(pl.lit(role))
        for role, types in ROLES.items()
    )
    return rows.with_columns(role=pl.coalesce(roles).cast(pl.Enum(list(ROLES))))


class Pieces:
    """Keeps only numbers for most rows, so that millions of them fit in little memory.

    Attributes repeat on every row of a transcript, so tags and `details` are read only from its
    first row of each role in a block.
    """

    def __init__(self, source: str, **details: pl.Expr) -> None:
        self._source, self._details = source, details
        self._numbers: list[pl.DataFrame] = []
        self._heads: list[pl.DataFrame] = []
        self._count = 0

    def add(self, rows: pl.DataFrame) -> None:
        """Take a block of rows that have a `role`, a transcript's `name`, `gene` and `lone`."""
        rows = parse_strand(parse_span(rows, self._source, first=1), self._source)
        rows = rows.with_row_index("head", self._count)
        rows = rows.with_columns(pl.col("head").min().over(*NAMED, "gene"))
        self._count += len(rows)
        phase = pl.col("phase").cast(pl.UInt8, strict=False) % 3
        self._numbers.append(
            rows.filter(IS_PIECE).select("head", "start", "end", "line", "role", phase)
        )
        first = pl.struct("head", "role").is_first_distinct() & (ROLE != "stop")
        self._heads.append(
            rows.filter(first | pl.col("head").is_first_distinct())
            .with_columns(tags=read_tags(pl.col("attributes")), **self._details)
            .select("head", *NAMED, "gene", "lone", "tags", *self._details)
        )

    def group(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each transcript, and the pieces that make its exons, which share its `key`."""
        named, gene = ("contig", "strand", "name", "alone"), pl.col("gene")
        heads = (
            pl.concat(self._heads)
            .with_columns(gene.fill_null(gene.drop_nulls().first().over(named)))
            .with_columns(key=pl.col("head").min().over(*named, "gene"))
        )
        transcripts = heads.group_by("key").agg(
            pl.col(*named, "gene", "lone", *self._details).drop_nulls().first(),
            pl.col("tags").list.explode().drop_nulls().unique(),
        )
        keys = pl.zeros(self._count, pl.UInt32, eager=True).scatter(heads["head"], heads["key"])
        pieces = pl.concat(self._numbers, rechunk=True)
        self._numbers.clear()
        pieces = pieces.with_columns(key=keys.gather(pieces["head"])).drop("head")

        start, end, phase = pl.col("start"), pl.col("end"), pl.col("phase")
        # GTF leaves the stop codon out of the CDS, and GFF3 does not.
        stops = pieces.filter(ROLE == "stop").group_by("key").agg(low=start.min(), high=end.max())
        coding = (
            pieces.filter(ROLE == "cds")
            .group_by("key")
            .agg(
                start.min(),
                end.max(),
                left=phase.get(start.arg_min()),
                right=phase.get(end.arg_max()),
            )
            .join(stops, on="key", how="left")
        )
        transcripts = transcripts.join(coding, on="key", how="left").with_columns(
            cds_start=pl.min_horizontal("start", "low"),
            cds_end=pl.max_horizontal("end", "high"),
            cds_phase=pl.when(pl.col("strand") < 0).then("right").otherwise("left"),
        )
        transcripts = transcripts.drop("start", "end")

        # A transcript without exon rows, as gene finders write it, is made of its other parts.
        # But a CDS row may also name a protein as its parent, which is no second transcript.
        exon, key, line = ROLE == "exon", pl.col("key"), pl.col("line")
        covered = key.is_in(key.filter(exon).unique().implode())
        needed = ~covered
        if pieces.select(needed.any()).item():
            needed &= ~line.is_in(line.filter(covered & ~exon).implode())
        return transcripts, pieces.filter(exon | needed).select("key", "start", "end", "line")
