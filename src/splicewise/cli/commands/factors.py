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
            "sequence, esm (slower; needs the esm extra and downloads ESM-2) or a model file."
        ),
    ] = "sequence",
    prevalence: Annotated[
        float | None,
        typer.Option(
            metavar="FRACTION",
            show_default="as in the human proteome",
            help="The share of splicing factors that you expect among such proteins.",
        ),
    ] = None,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Give each protein's probability of being a splicing factor.

    \b
    splicewise factors proteins.fa
    splicewise factors nuclear.fa --prevalence 0.1 -o nuclear.tsv
    splicewise factors proteins.fa --model esm

    The models were trained on human proteins. Other RNA-binding proteins tend to score high too.
    """
    from splicewise.factors.predict import write_predictions
    from splicewise.formats.files import open_output

    with open_output(output) as table:
        tally = write_predictions(fasta, table, model, prevalence, threads)
    for line in tally.notes():
        note(line)
