"""Options and messages that several commands share."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        readable=False,
        help="Write here instead of to standard output; .gz, .bz2 and .xz are compressed.",
    ),
]
Threads = Annotated[int, typer.Option("--threads", "-t", min=1, max=256, help="Threads to use.")]


def model_option(help: str, metavar: str = "NAME|FILE") -> Any:
    """The `--model` option; `help` says which models the command takes."""
    return typer.Option("--model", "-m", metavar=metavar, help=help)


def note(message: str) -> None:
    """Tell the user something, apart from the results."""
    print(message, file=sys.stderr)
