"""`splicewise variants`: what each variant does to splicing."""

import re
import shutil
import sys
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from splicewise.cli.options import Output, Threads, model_option, note
from splicewise.errors import UsageError

if TYPE_CHECKING:
    from splicewise.variants.run import Run
    from splicewise.variants.shortlist import Shortlist


def command(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="HGVS names or chr-pos-ref-alt; a list or sheet of them; a VCF or BCF; or -.",
        ),
    ],
    genome: Annotated[
        str,
        typer.Option(
            "--genome", "-g", metavar="GENOME", help="GRCh38, GRCh37 or a FASTA or .2bit file."
        ),
    ],
    annotation: Annotated[
        str | None,
        typer.Option(
            "--annotation",
            "-a",
            metavar="FILE",
            help="Genes as GTF, GFF3, genePred or BED12. GRCh38 and GRCh37 come with RefSeq's.",
        ),
    ] = None,
    transcripts: Annotated[
        Literal["main", "all"],
        typer.Option(help="A gene's main transcript and any other that is harmed, or all."),
    ] = "main",
    details: Annotated[
        bool, typer.Option("--details", help="Add each changed site's place and scores.")
    ] = False,
    column: Annotated[
        str | None,
        typer.Option(metavar="HEADER", help="The sheet's column of names, if that is not plain."),
    ] = None,
    model: Annotated[
        str,
        model_option(
            "deep, context, arabidopsis, a short-window model, maxentscan (adds VEP's fields) "
            "or a file."
        ),
    ] = "deep",
    format: Annotated[
        Literal["tsv", "vcf"] | None,
        typer.Option(help="A table, or the VCF with INFO fields. [default: tsv; vcf for -o X.vcf]"),
    ] = None,
    distance: Annotated[
        int,
        typer.Option(min=0, max=10_000, metavar="N", help="Seek changed sites within N bases."),
    ] = 300,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            readable=False,
            help="Draw the likeliest rows: up to 10 in an .svg or .png, or 100 pages of a .pdf.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html",
            readable=False,
            help="Also write a web page to sort and search, with the 2,000 likeliest rows.",
        ),
    ] = None,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Predict whether each variant alters splicing, and what becomes of the transcript.

    \b
    splicewise variants 'NM_000548.5:c.976-15G>A' --genome GRCh38 --plot tsc2.svg
    splicewise variants patients.xlsx --genome GRCh38 --report patients.html
    splicewise variants calls.vcf.gz --genome genome.fa --annotation genes.gtf -o scored.vcf.gz

    `score` runs from 0 to 1, and `verdict` is likely, uncertain or unlikely. `status` says why an
    allele was not scored. Put a name in quotes, or the shell takes its >. On a terminal, a single
    variant is shown as a card; --format tsv gives its table.
    """
    if [*inputs, genome, annotation].count("-") > 1:
        raise UsageError("only one input can be read from standard input")
    if str(output).endswith(".bcf"):
        raise UsageError("BCF is not written; pipe --format vcf into `bcftools view -o FILE.bcf`")
    _check_suffix("--plot", plot, ".svg", ".png", ".pdf")
    _check_suffix("--report", report, ".html", ".htm")
    targets = [path.resolve() for path in (output, plot, report) if path]
    if len(set(targets)) < len(targets):
        raise UsageError("two outputs have the same name; give each its own")

    from splicewise.formats.files import open_output
    from splicewise.variants.run import open_run
    from splicewise.variants.shortlist import Shortlist

    for_reading = not format and not output and sys.stdout.isatty()
    format = format or ("vcf" if re.search(r"\.vcf(\.\w+)?$", str(output)) else "tsv")
    # Each file is opened before the work, and kept even if one that is finished later fails.
    with ExitStack() as plotting:
        image = plot and plotting.enter_context(open_output(plot))
        with ExitStack() as reporting:
            page = report and reporting.enter_context(open_output(report))
            with (
                open_output(output) as stream,
                open_run(
                    inputs,
                    genome,
                    annotation,
                    model,
                    transcripts=transcripts,
                    details=details,
                    column=column,
                    distance=distance,
                    threads=threads,
                ) as run,
            ):
                best = Shortlist(run)
                if for_reading and _is_single(run):
                    stream.write(_cards(best.gather()).encode(sys.stdout.encoding, "replace"))
                else:
                    run.write(stream, format, best.add if plot or report else None)
            note(str(run.summary))
            if page:
                from splicewise.variants.report import write_report

                write_report(best, page)
                if best.seen > len(best.rows):
                    note(f"{report} has the {len(best.rows):,} likeliest of {best.seen:,} rows")
        if plot and image:
            _plot(best, image, plot)


def _check_suffix(option: str, path: Path | None, *suffixes: str) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise UsageError(
            f"{option} is {path}; expected a name that ends in {' or '.join(suffixes)}"
        )


def _is_single(run: "Run") -> bool:
    """Looks ahead in the input, and puts back what it saw."""
    first = list(islice(run.source.batches, 2))
    run.source = run.source._replace(batches=chain(first, run.source.batches))
    return sum(len(batch.alleles) for batch in first) == 1


def _cards(best: "Shortlist") -> str:
    from splicewise.variants.card import cards

    return cards(best.rows, min(max(shutil.get_terminal_size().columns, 40), 100)) + "\n"


def _plot(best: "Shortlist", image: BinaryIO, path: Path) -> None:
    from splicewise.variants.picture import MOST_PICTURES, save

    kind = path.suffix.lower()[1:]
    scenes = best.scenes(MOST_PICTURES[kind])
    save(scenes, image, kind)
    if len(scenes) < best.scored:
        note(f"{path} shows the {len(scenes)} likeliest of {best.scored:,} scored rows")
    elif len(scenes) < best.seen:
        note(f"{path} leaves out the rows without a score ({best.seen - len(scenes):,})")
