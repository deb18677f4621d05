"""`splicewise variants`: what each variant does to splicing."""

import re
from typing import Annotated, Literal

import typer

from splicewise.cli.options import Output, Threads, model_option, note
from splicewise.errors import UsageError


def command(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="HGVS names or chr-pos-ref-alt; a list or sheet of them; a VCF or BCF; or -.",
        ),
    ],
    genome: Annotated[
        str,
        typer.Option(
            "--genome", "-g", metavar="GENOME", help="GRCh38, GRCh37 or a FASTA or .2bit file."
        ),
    ],
    annotation: Annotated[
        str | None,
        typer.Option(
            "--annotation",
            "-a",
            metavar="FILE",
            help="Genes as GTF, GFF3, genePred or BED12. GRCh38 and GRCh37 come with RefSeq's.",
        ),
    ] = None,
    transcripts: Annotated[
        Literal["main", "all"],
        typer.Option(help="A gene's main transcript and any other that is harmed, or all."),
    ] = "main",
    details: Annotated[
        bool, typer.Option("--details", help="Add each changed site's place and scores.")
    ] = False,
    column: Annotated[
        str | None,
        typer.Option(metavar="HEADER", help="The sheet's column of names, if that is not plain."),
    ] = None,
    model: Annotated[
        str,
        model_option(
            "deep, context, arabidopsis, a short-window model, maxentscan (adds VEP's fields) "
            "or a file."
        ),
    ] = "deep",
    format: Annotated[
        Literal["tsv", "vcf"] | None,
        typer.Option(help="A table, or the VCF with INFO fields. [default: tsv; vcf for -o X.vcf]"),
    ] = None,
    distance: Annotated[
        int,
        typer.Option(min=0, max=10_000, metavar="N", help="Seek changed sites within N bases."),
    ] = 300,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Predict whether each variant alters splicing, and what becomes of the transcript.

    \b
    splicewise variants 'NM_000548.5:c.976-15G>A' --genome GRCh38 --plot tsc2.svg
    splicewise variants patients.xlsx --genome GRCh38 --report patients.html
    splicewise variants calls.vcf.gz --genome genome.fa --annotation genes.gtf -o scored.vcf.gz

    `score` runs from 0 to 1, and `verdict` is likely, uncertain or unlikely. `status` says why an
    allele was not scored. Put a name in quotes, or the shell takes its >.
    """
    if [*inputs, genome, annotation].count("-") > 1:
        raise UsageError("only one input can be read from standard input")
    if str(output).endswith(".bcf"):
        raise UsageError("BCF is not written; pipe --format vcf into `bcftools view -o FILE.bcf`")

    from splicewise.formats.files import open_output
    from splicewise.variants.run import open_run

    format = format or ("vcf" if re.search(r"\.vcf(\.\w+)?$", str(output)) else "tsv")
    with (
        open_output(output) as stream,
        open_run(
            inputs,
            genome,
            annotation,
            model,
            transcripts=transcripts,
            details=details,
            column=column,
            distance=distance,
            threads=threads,
        ) as run,
    ):
        run.write(stream, format)
    note(str(run.summary))
