"""`splicewise score`"""

import sys
from typing import Annotated, Literal

import typer

from splicewise.cli.options import Output, Threads, model_option, note
from splicewise.errors import UsageError


def command(
    site: Annotated[
        Literal["donor", "acceptor"],
        typer.Option(case_sensitive=False, help="donor is the 5' splice site, acceptor the 3'."),
    ],
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE",
            help="Windows, one to a line or as FASTA. Without it, or for -, standard input.",
        ),
    ] = None,
    model: Annotated[
        str,
        model_option(
            "maxent, maxentscan (downloads its tables), sae, mdd, mm1, wmm or a model file."
        ),
    ] = "maxent",
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Score short windows around splice sites.

    \b
    echo CAGGTAAGT | splicewise score --site donor
    splicewise score --site acceptor windows.txt -o scores.tsv
    splicewise score --site donor --model maxentscan windows.fa   # as score5.pl

    A donor window is 3 exon and 6 intron bases (8 for sae), as in cagGTAAGT. An acceptor window is
    20 intron and 3 exon bases. Each is printed with its score; higher is stronger, and a window
    with N gets NA.
    """
    if file is None and sys.stdin.isatty():
        raise UsageError("give a file of windows, pipe them in, or give - to type them")

    from splicewise.formats.files import display_name, open_input, open_output
    from splicewise.sites.score import write_scores

    path = file or "-"
    with open_input(path) as stream, open_output(output) as scores:
        tally = write_scores(stream, display_name(path), scores, site, model, threads)
    of_all = f"of {tally.windows:,} windows"
    if not tally.windows:
        note(f"{display_name(path)} holds no windows")
    if tally.unscorable:
        note(f"{tally.unscorable:,} {of_all} are NA, for an ambiguity code such as N")
    if tally.unusual:
        motif = "GT or GC after the exon" if site == "donor" else "AG before the exon"
        note(f"{tally.unusual:,} {of_all} lack {motif}, and are scored with a penalty")
