"""`splicewise variants`: the splicing effect of each variant in a VCF."""

import re
from typing import Annotated, Literal

import typer

from splicewise.cli.options import Output, Threads, model_option, note
from splicewise.errors import UsageError


def command(
    vcf: Annotated[str, typer.Argument(metavar="VCF", help="VCF, compressed VCF, BCF or -.")],
    genome: Annotated[
        str, typer.Option("--genome", "-g", metavar="FASTA", help="The VCF's reference genome.")
    ],
    annotation: Annotated[
        str | None,
        typer.Option(
            "--annotation",
            "-a",
            metavar="FILE",
            help="Genes as GTF, GFF3 or BED12. Without them, both strands are scored.",
        ),
    ] = None,
    model: Annotated[
        str,
        model_option(
            "context, sae, maxent, mdd, mm1, wmm, maxentscan (adds VEP's fields) or a file."
        ),
    ] = "context",
    format: Annotated[
        Literal["tsv", "vcf"] | None,
        typer.Option(help="A table, or the VCF with INFO fields. [default: tsv; vcf for -o X.vcf]"),
    ] = None,
    distance: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="Seek lost and gained sites within N bases."),
    ] = 50,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Score the splice sites that each variant breaks or makes.

    \b
    splicewise variants calls.vcf.gz --genome genome.fa --annotation genes.gtf -o effects.tsv
    splicewise variants calls.bcf --genome genome.fa -o scored.vcf.gz
    splicewise variants calls.vcf --genome genome.fa --annotation genes.gtf --model maxentscan

    Losses and gains are changes in a site's probability, from 0 to 1. `effect` is the change at the
    nearest annotated exon, from -1 (weaker) to 1. `status` says why an allele was not scored.
    """
    if [vcf, genome, annotation].count("-") > 1:
        raise UsageError("only one input can be read from standard input")
    if str(output).endswith(".bcf"):
        raise UsageError("BCF is not written; pipe --format vcf into `bcftools view -o FILE.bcf`")

    from splicewise.formats.files import open_output
    from splicewise.formats.vcf_output import open_vcf_output
    from splicewise.variants import write_variants

    format = format or ("vcf" if re.search(r"\.vcf(\.\w+)?$", str(output)) else "tsv")
    with (open_vcf_output if format == "vcf" else open_output)(output) as stream:
        summary = write_variants(
            vcf,
            stream,
            genome,
            annotation,
            model,
            format=format,
            distance=distance,
            threads=threads,
        )
    note(str(summary))
