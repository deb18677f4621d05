"""Options that `check` and `exons` share."""

from typing import Annotated

import typer

Fasta = Annotated[
    str, typer.Argument(metavar="FASTA", help="DNA, plain or compressed; - is standard input.")
]
OTHER_MODELS = (
    "published (the rules of Thanaraj and Robinson), tree (rules learned anew), a short-window "
    "model such as maxent, or a model file."
)
