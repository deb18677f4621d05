"""`splicewise exons`"""

from typing import Annotated, Literal, cast

import typer

from splicewise.cli.boundary_options import OTHER_MODELS, Fasta
from splicewise.cli.commands.scan import format_of
from splicewise.cli.options import Output, Threads, model_option, note


def command(
    fasta: Fasta,
    model: Annotated[
        str, model_option(f"What judges a boundary: context, deep, arabidopsis, {OTHER_MODELS}")
    ] = "context",
    keep: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Accept about this share of real sites; 0.95 unless given. Not for rules.",
        ),
    ] = None,
    strand: Annotated[Literal["both", "+", "-"], typer.Option(help="Where to search.")] = "both",
    prior: Annotated[
        float,
        typer.Option(
            metavar="P", help="The share of candidates expected to be exons; higher finds more."
        ),
    ] = 0.02,
    overlap: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="Report an exon that up to N better ones overlap."),
    ] = 0,
    drop_false: Annotated[
        bool, typer.Option("--drop-false", help="Leave out exons with a false boundary.")
    ] = False,
    finder: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A finder that the workflow trained on other genes."),
    ] = None,
    format: Annotated[
        Literal["tsv", "bed", "gff3"] | None,
        typer.Option("--format", "-f", case_sensitive=False, help="As -o's suffix, or else tsv."),
    ] = None,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Predict internal coding exons, and check their boundaries.

    \b
    splicewise exons gene.fa
    splicewise exons genome.fa.gz --drop-false -o exons.bed
    splicewise exons gene.fa --strand + --overlap 10 --model published   # as MZEF-SPC

    An exon is an AG, an open reading frame of 18 to 999 nt and a GT, with a probability above 0.5
    under an MZEF-style model of human genes. First and last exons are not predicted. In the
    table, start and end are as in BED.
    """
    from splicewise.exons.predict import Search, exon_columns
    from splicewise.exons.verdicts import tally
    from splicewise.formats.exon_output import write_exons
    from splicewise.formats.files import open_output
    from splicewise.formats.rows import Labels

    search = Search(strand, prior, overlap, drop_false)
    by_suffix = format_of(output)
    with open_output(output) as stream:
        columns = exon_columns(fasta, search, model, keep, finder, threads)
        write_exons(stream, columns, format or ("tsv" if by_suffix == "spsc" else by_suffix))
    verdicts = cast(Labels, columns["verdict"]).codes
    note(f"{len(verdicts):,} exons: {tally(verdicts)}")
