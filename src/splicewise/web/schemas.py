"""What the API takes and gives. The descriptions appear in /openapi.json."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from splicewise.exons import judges
from splicewise.exons.finder import DEFAULT_PRIOR
from splicewise.genome.motifs import Site
from splicewise.variants import sequences

Strand = Literal["+", "-"]
Verdict = Literal["real", "false", "undecided"]
Junction = Annotated[
    int, Field(ge=0, description="The number of forward-strand bases before the cut.")
]
TableFormat = Annotated[Literal["json", "tsv"], Field(description="JSON, or a file.")]
TrackFormat = Annotated[
    Literal["json", "tsv", "bed", "gff3"], Field(description="JSON, or the command line's file.")
]
ModelName = Annotated[str, Field(max_length=300, description="A name from /api/settings.")]
Row = TypeVar("Row", bound=BaseModel)


class Pasted(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    sequence: str = Field(
        description="FASTA, a bare or numbered sequence, or GenBank, EMBL or UniProt entries."
    )


class Packed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    content: Base64Bytes = Field(description="A file, plain or compressed, in Base64.")


class DnaJob(Pasted):
    model: ModelName = "context"


class SitesJob(DnaJob):
    min_score: float | None = Field(
        default=None, description="By default, the model's own cut-offs."
    )
    format: TrackFormat = "json"


class OneSite(DnaJob):
    """A place on a single sequence."""

    junction: Junction
    site: Site
    strand: Strand = "+"


class CheckJob(OneSite):
    model: ModelName = judges.DEFAULT_MODEL
    format: TableFormat = "json"


class ExonsJob(DnaJob):
    model: ModelName = judges.DEFAULT_MODEL
    strand: Literal["both", "+", "-"] = "both"
    prior: float = Field(
        default=DEFAULT_PRIOR,
        gt=0,
        le=0.5,
        description="The share of candidates expected to be exons.",
    )
    format: TrackFormat = "json"


class MutationJob(DnaJob):
    model: ModelName = sequences.DEFAULT_MODEL
    edited: str = Field(description="A copy of the sequence with any number of edits.")
    format: TableFormat = "json"


class Lookup(BaseModel):
    model_config = ConfigDict(extra="forbid")

    variants: str = Field(
        description="HGVS names or chr-pos-ref-alt, as a list or in a table; or the text of a VCF."
    )
    model: ModelName = "deep"


class VariantsJob(Lookup):
    transcripts: Literal["main", "all"] = "main"
    format: Literal["json", "tsv", "vcf"] = Field(
        default="json", description="JSON, or the command's file."
    )


class PictureJob(BaseModel):
    narrow: bool = Field(default=False, description="Lay the picture in JSON out for a phone.")
    format: Literal["json", "svg", "png", "pdf"] = Field(
        default="json", description="JSON, or the file of `splicewise variants --plot`."
    )


class VariantJob(Lookup, PictureJob):
    transcript: str | None = Field(
        default=None, max_length=1000, description="By default, that of the likeliest row."
    )


class MutationPictureJob(DnaJob, PictureJob):
    model: ModelName = sequences.DEFAULT_MODEL
    edited: str = Field(description="A copy of the sequence with one edit.")


class FactorsJob(Pasted):
    prevalence: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="The share of factors expected; by default, the proteome's.",
    )
    rna_binding: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The share of the other proteins that bind RNA; by default, the proteome's.",
    )
    format: TableFormat = "json"


class Table(BaseModel, Generic[Row]):
    rows: list[Row]
    notes: list[str] = Field(description="What was skipped or assumed.")


class Answers(BaseModel):
    rows: list[dict[str, Any]] = Field(description="With the columns of `splicewise variants`.")
    queries: list[str] = Field(description="For each row, the `variants` to give /api/variant.")
    own_columns: list[str] = Field(description="Those that came from the input.")
    is_vcf: bool
    notes: list[str]


class Drawn(BaseModel):
    title: str
    subtitle: str
    verdict: str = Field(description="In words, with the score.")
    row: dict[str, Any]
    transcripts: list[dict[str, Any]] = Field(description="All that the variant touches.")
    svg: str | None = Field(description="The picture without its heading, if there is a score.")


class Unpacked(BaseModel):
    text: str


class SequenceRow(BaseModel):
    name: str
    bases: str = Field(description="Upper-case DNA, with N for every ambiguity code.")


class Placed(BaseModel):
    contig: str
    junction: Junction
    strand: Strand
    site: Site


class SiteRow(Placed):
    score: float
    probability: float
    motif: str


class BoundaryRow(Placed):
    score: float | None
    verdict: Verdict
    motif: str
    rule: str
    reason: str
    probability: float | None


class ExonRow(BaseModel):
    contig: str
    start: Junction
    end: Junction
    strand: Strand
    probability: float
    phase: int
    verdict: Verdict
    acceptor_score: float | None
    acceptor_verdict: Verdict
    acceptor_rule: str
    acceptor_alternative: int | None = Field(description="The best other acceptor within 50 nt.")
    donor_score: float | None
    donor_verdict: Verdict
    donor_rule: str
    donor_alternative: int | None = Field(description="The best other donor within 50 nt.")


class ChangeRow(BaseModel):
    junction: Junction
    edited_junction: Junction
    strand: Strand
    site: Site
    event: Literal["loss", "gain", "unscored"]
    change: float | None = Field(description="In the site's probability.")
    ref_score: float | None
    alt_score: float | None
    ref_probability: float | None
    alt_probability: float | None
    cause: str = Field(
        description="deleted, motif_destroyed or weakened; inserted, motif_created or "
        "strengthened; near_end or ambiguous_base."
    )


class FactorRow(BaseModel):
    protein: str
    probability: float | None = Field(description="Of being a splicing factor.")
    rna_related: float | None = Field(description="Of being a factor or binding RNA.")
    factor_if_rna: float | None = Field(description="Of being a factor, if it is RNA-related.")
    in_training: Literal["factor", "rna_binding", "other", "no"]
    nearest_factor: str | None
    identity: float | None
    coverage: float | None = Field(description="The share of the protein that the match spans.")
    length: int
    regions: str | None = Field(description="KIND:FIRST-LAST:xODDS, joined by semicolons.")


class Why(BaseModel):
    """An entry for each base that the model reads, on the site's own strand."""

    score: float = Field(description="Without the support of neighbouring sites that a scan adds.")
    bases: str
    positions: list[int] = Field(description="-1 is the last base before the cut, 1 the next.")
    changes: list[list[float | None]] = Field(description="Of the score, with A, C, G or T there.")
    contributions: list[float | None] = Field(description="The mean loss over the three others.")


class ModelInfo(BaseModel):
    name: str
    title: str
    cutoffs: dict[Site, float] | None = Field(
        description="A scan's defaults. Rules have none: they serve only /api/check and /api/exons."
    )


class Settings(BaseModel):
    version: str
    max_bases: int
    max_bytes: int = Field(description="Of a request's body.")
    reach: int = Field(description="The most bases on each side of a site that /api/explain reads.")
    reference: str = Field(description="The genome and the genes in which variants are looked up.")
    reference_note: str = Field(description="What they lack, and how to get it.")
    models: list[ModelInfo]
    default_models: dict[str, str] = Field(description="By endpoint.")


class Problem(BaseModel):
    error: str
    field: str | None = Field(description="The part of the request that is at fault.")
    title_line: int | None = Field(description="A line that may be a title without its >.")
