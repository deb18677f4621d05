"""Scores whole files or tables of variants."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO, Literal, TypeAlias

from splicewise.errors import DataError
from splicewise.formats.fasta import Sequences
from splicewise.formats.files import PathLike
from splicewise.formats.vcf import COLUMNS, Records, Vcf, open_vcf, read_vcf
from splicewise.genome.sequence import Genome, as_genome
from splicewise.parallel import ordered_map
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model
from splicewise.variants.audit import Auditor, Summary
from splicewise.variants.output import WHOLE_NUMBERS, TableFormat, VcfFormat
from splicewise.variants.scorer import Scored, VariantScorer

if TYPE_CHECKING:
    import pandas as pd

    from splicewise.formats.annotation import Annotation, Source

Variants: TypeAlias = "PathLike | bytes | pd.DataFrame"
DISTANCE = 50
_TEXT_COLUMNS = ("contig", "id", "ref", "alt", "status")


def write_variants(
    variants: Variants,
    output: BinaryIO,
    genome: Sequences | Genome,
    annotation: "Source | Annotation | None" = None,
    model: PathLike | SiteModel = "context",
    *,
    format: Literal["tsv", "vcf"] = "tsv",
    distance: int = DISTANCE,
    threads: int = 1,
) -> Summary:
    """Stream the scores of any number of variants to `output`. See `score_variants`."""
    model = load_model(model).for_edits()
    with _open(variants) as vcf:
        genome = as_genome(genome)
        scorer = VariantScorer(model, genome, _read(annotation), distance)
        layout = VcfFormat(scorer, vcf) if format == "vcf" else TableFormat(scorer)

        def score(records: Records) -> tuple[Scored, bytes]:
            scored = scorer.score(records)
            return scored, layout.format(scored)

        # Text is held back for one chunk, so that a short file which is refused writes nothing.
        auditor, header, held = Auditor(vcf, genome), layout.header, b""
        for scored, text in ordered_map(score, vcf.chunks, threads):
            auditor.add(scored)
            output.write(held)
            header, held = b"", header + text
        summary = auditor.finish()
        output.write(header + held)
    return summary


def score_variants(
    variants: Variants,
    genome: Sequences | Genome,
    annotation: "Source | Annotation | None" = None,
    model: PathLike | SiteModel = "context",
    *,
    distance: int = DISTANCE,
    threads: int = 1,
) -> "pd.DataFrame":
    """The table of `splicewise variants`: a row for each ALT allele and gene.

    `variants` is a VCF or BCF file, VCF text as bytes, or a table with the columns `contig`,
    `position` (from 1), `ref` and `alt`. `genome` is a FASTA file or `{name: sequence}`. Sites are
    sought within `distance` bases of each variant, on both strands unless a gene gives one.

    >>> import pandas as pd
    >>> variant = pd.DataFrame({"contig": ["a"], "position": [24], "ref": ["G"], "alt": ["A"]})
    >>> genome = {"a": "A" * 20 + "CAGGTAAGT" + "A" * 20}
    >>> table = score_variants(variant, genome, model="maxent")
    >>> table[["status", "donor_loss_junction", "donor_loss_strand"]].values.tolist()
    [['scored', 23, '+']]
    """
    import pandas as pd

    text = BytesIO()
    write_variants(variants, text, genome, annotation, model, distance=distance, threads=threads)
    text.seek(0)
    names = text.readline().decode().split()
    labels = [n for n in names if n in _TEXT_COLUMNS or n.startswith("gene") or "strand" in n]
    text.seek(0)
    table = pd.read_csv(
        text,
        sep="\t",
        quoting=csv.QUOTE_NONE,
        encoding_errors="replace",
        dtype=dict.fromkeys(names, float) | dict.fromkeys(labels, str) | {"position": int},
        keep_default_na=False,
        na_values={name: ["NA"] for name in names if name not in _TEXT_COLUMNS},
    )
    return table.astype({name: "Int64" for name in names if name.endswith(WHOLE_NUMBERS)})


@contextmanager
def _open(variants: Variants) -> Iterator[Vcf]:
    if isinstance(variants, bytes):
        yield read_vcf(BytesIO(variants), "the VCF text")
    elif isinstance(variants, str) or hasattr(variants, "__fspath__"):
        with open_vcf(variants) as vcf:
            yield vcf
    else:
        yield read_vcf(BytesIO(_as_vcf(variants)), "the table of variants")


def _as_vcf(table: "pd.DataFrame") -> bytes:
    if missing := [name for name in ("contig", "position", "ref", "alt") if name not in table]:
        raise DataError(
            f"the table of variants lacks {', '.join(missing)}; "
            "expected the columns contig, position, ref and alt"
        )
    fixed = table.reindex(columns=["contig", "position", "id", "ref", "alt", *COLUMNS[5:]])
    return fixed.to_csv(
        sep="\t", na_rep=".", header=COLUMNS, index=False, float_format="%.15g"
    ).encode()


def _read(annotation: "Source | Annotation | None") -> "Annotation | None":
    if annotation is None:
        return None
    from splicewise.formats.annotation import Annotation, read_annotation

    return annotation if isinstance(annotation, Annotation) else read_annotation(annotation)
