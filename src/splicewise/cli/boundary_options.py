"""Options that `check` and `exons` share."""

from typing import Annotated

import typer

from splicewise.cli.options import model_option

Fasta = Annotated[
    str, typer.Argument(metavar="FASTA", help="DNA, plain or compressed; - is standard input.")
]
Model = Annotated[
    str,
    model_option(
        "What judges a boundary: context, published (the rules of Thanaraj and Robinson), "
        "tree (rules learned anew), a short-window model such as maxent, or a model file."
    ),
]
Keep = Annotated[
    float | None,
    typer.Option(
        metavar="SHARE",
        help="Accept about this share of real sites; 0.95 unless given. Not for published or tree.",
    ),
]
