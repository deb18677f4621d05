"""`splicewise check`"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from splicewise.cli.boundary_options import Fasta, Keep, Model
from splicewise.cli.options import Output, Threads, note
from splicewise.errors import UsageError


def command(
    fasta: Fasta,
    features: Annotated[
        str,
        typer.Argument(
            metavar="FEATURES",
            help="BED, GTF, GFF3, STAR's SJ.out.tab or MZEF's output; - is standard input.",
        ),
    ],
    model: Model = "context",
    keep: Keep = None,
    filtered: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            readable=False,
            help="Also write FEATURES here, without those that have a false boundary.",
        ),
    ] = None,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Flag false exon boundaries, and name the likely real site nearby.

    \b
    splicewise check genome.fa.gz transcripts.gtf -o boundaries.tsv
    splicewise check genome.fa.gz SJ.out.tab --filtered SJ.checked.tab -o junctions.tsv
    splicewise check gene.fa exons.bed --model published

    Each boundary is real, false or undecided, and comes with the rule behind that and the best
    other site within 50 nt. A BED6 row is an exon with two boundaries. The outer ends of a
    transcript are not splice sites. With --filtered -, the table is written only if -o is given.
    """
    if fasta == features == "-":
        raise UsageError("FASTA and FEATURES cannot both be standard input")
    piped = str(filtered) == "-"
    if filtered and output and filtered.resolve() == output.resolve():
        raise UsageError("--filtered and --output name the same file; give two")

    os.environ.setdefault("POLARS_MAX_THREADS", str(threads))
    from splicewise.exons.check import check_features
    from splicewise.formats.annotation.lines import Copy
    from splicewise.formats.annotation.rewrite import write_without
    from splicewise.formats.columns import write_table
    from splicewise.formats.files import display_name, open_input, open_output

    with ExitStack() as stack:
        source: str | Copy = features
        if filtered and not Path(features).is_file():  # a pipe cannot be read twice
            folder = stack.enter_context(TemporaryDirectory())
            source = Copy(Path(folder, "features"), display_name(features))
            with open_input(features) as stream, open(source, "wb") as copy:
                shutil.copyfileobj(stream, copy)
        table = stack.enter_context(open_output(output)) if output or not piped else None
        rest = stack.enter_context(open_output(filtered)) if filtered else None
        checked = check_features(fasta, source, model, keep, threads)
        if table:
            write_table(table, checked.columns())
        if rest:
            write_without(source, checked.features, checked.rejected(), rest)
    for line in checked.summary():
        note(line)
