"""`splicewise factors`"""

from typing import Annotated

import typer

from splicewise.cli.options import Output, Threads, model_option, note


def command(
    fasta: Annotated[
        str, typer.Argument(metavar="FASTA", help="Protein sequences, or - for standard input.")
    ],
    model: Annotated[
        str,
        model_option(
            "family; blend (slow; needs the esm extra and downloads ESM-2); sequence (fastest) or "
            "esm, which give a probability alone; or a model file."
        ),
    ] = "family",
    prevalence: Annotated[
        float | None,
        typer.Option(
            metavar="FRACTION",
            show_default="as in the human proteome",
            help="The share of splicing factors that you expect among such proteins.",
        ),
    ] = None,
    rna_binding: Annotated[
        float | None,
        typer.Option(
            metavar="FRACTION",
            show_default="as in the human proteome",
            help="The share of the other proteins that you expect to bind RNA.",
        ),
    ] = None,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Give each protein's probability of being a splicing factor, with the evidence.

    \b
    splicewise factors proteins.fa
    splicewise factors pulldown.fa --prevalence 0.3 --rna-binding 0.8 -o pulldown.tsv
    splicewise factors proteins.fa --model blend

    The models were trained on human proteins. To find the factors among proteins that are known
    to bind RNA, sort by factor_if_rna.
    """
    from splicewise.factors.predict import write_predictions
    from splicewise.formats.files import open_output

    with open_output(output) as table:
        tally = write_predictions(fasta, table, model, prevalence, threads, rna_binding)
    for line in tally.notes():
        note(line)
