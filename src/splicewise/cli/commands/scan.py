"""`splicewise scan`"""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from splicewise.cli.options import Output, Threads, model_option, note
from splicewise.errors import UsageError

if TYPE_CHECKING:
    from splicewise.sites.scan import Tally

Format = Literal["tsv", "bed", "gff3", "spsc"]
_SUFFIXES: dict[str, Format] = {".bed": "bed", ".gff": "gff3", ".gff3": "gff3", ".spsc": "spsc"}


def command(
    fasta: Annotated[
        str,
        typer.Argument(
            metavar="FASTA",
            help="FASTA or FASTQ, compressed or not, or .2bit; - is standard input.",
        ),
    ],
    model: Annotated[
        str,
        model_option(
            "context, deep (more accurate, and slower), arabidopsis, maxent, maxentscan "
            "(downloaded on first use), sae, mdd, mm1, wmm, or a file from `splicewise train`."
        ),
    ] = "context",
    min_score: Annotated[
        float | None,
        typer.Option(metavar="X", help="Report scores from X up, not from the model's cut-off."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Report every GT, GC and AG, with NA if unscorable.")
    ] = False,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            case_sensitive=False,
            help="The default follows the output file's suffix, and is otherwise tsv.",
        ),
    ] = None,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Find splice sites on both strands of a genome, contigs or reads.

    \b
    splicewise scan genome.fa.gz -o sites.tsv --threads 8
    splicewise scan gene.fa --min-score 8 --format bed
    splicewise scan genome.fa.gz -o genome.spsc   # for minimap2 or miniprot --spsc

    A junction is the number of forward-strand bases before the cut, on either strand. BED and GFF3
    rows cover the GT, GC or AG. For other species, `splicewise train` makes a model.
    """
    if everything and min_score is not None:
        raise UsageError("give --all or --min-score, not both")

    from splicewise.formats.files import open_output
    from splicewise.sites.scan import write_scan

    watched = sys.stderr.isatty() and not (output is None and sys.stdout.isatty())
    with open_output(output) as stream:
        try:
            tally = write_scan(
                fasta,
                stream,
                model,
                -math.inf if everything else min_score,
                format or format_of(output),
                threads,
                _show_progress if watched else None,
            )
        finally:
            if watched:
                sys.stderr.write("\r\x1b[K")
    records = f"{tally.records:,} record" + "s" * (tally.records != 1)
    note(
        f"Reported {tally.reported:,} of {tally.candidates:,} candidate sites "
        f"in {tally.bases:,} bases ({records})"
    )
    if tally.unscorable:
        note(f"{tally.unscorable:,} could not be scored, being too near an N or a record's end")


def format_of(output: Path | None) -> Format:
    """The format that a file name implies, looking past a suffix for compression."""
    suffixes = output.suffixes[-2:] if output else []
    if suffixes and suffixes[-1].lower() in (".gz", ".bgz", ".bz2", ".xz", ".zst"):
        suffixes.pop()
    return _SUFFIXES.get(suffixes[-1].lower(), "tsv") if suffixes else "tsv"


def _show_progress(tally: "Tally") -> None:
    print(
        f"\r{tally.bases / 1e6:,.0f} Mb, {tally.reported:,} sites",
        end="",
        file=sys.stderr,
        flush=True,
    )
