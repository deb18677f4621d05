"""`splicewise serve`"""

from typing import Annotated

import typer

from splicewise.cli.options import model_option, note
from splicewise.errors import UsageError


def command(
    genome: Annotated[
        str | None,
        typer.Option(
            "--genome",
            "-g",
            metavar="GENOME",
            help="Look variants up in GRCh38, GRCh37 or a FASTA or .2bit file. [default: one gene]",
        ),
    ] = None,
    annotation: Annotated[
        str | None,
        typer.Option(
            "--annotation",
            "-a",
            metavar="FILE",
            help="Genes as GTF, GFF3, genePred or BED12. GRCh38 and GRCh37 come with RefSeq's.",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option("--port", "-p", metavar="N", min=0, max=65535, help="0 takes a free one.")
    ] = 8000,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets other computers in."),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A host name that visitors may use. Can be repeated."),
    ] = None,
    model: Annotated[
        list[str] | None,
        model_option("Also offer maxentscan, or a file from `splicewise train`. Can be repeated."),
    ] = None,
    # The ceiling keeps a request below the size at which `Genome` turns to a temporary file.
    max_bases: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=100_000_000, help="The most sequence in a request."),
    ] = 10_000_000,
) -> None:
    """Serve the web page and its JSON API.

    \b
    splicewise serve --genome GRCh38
    splicewise serve --port 8080 --model maxentscan --model arabidopsis.npz

    The page looks variants up, finds sites and exons, checks a boundary, tries mutations and
    predicts splicing factors. The API is described at /openapi.json. The server stores no input.
    """
    if annotation and not genome:
        raise UsageError("--annotation needs --genome, which has the sequence of those genes")

    from splicewise.web.app import create_app
    from splicewise.web.reference import Reference
    from splicewise.web.server import address_of, is_local, listen, serve

    with listen(host, port) as listener:
        reference = Reference.open(genome, annotation) if genome else None
        app = create_app(max_bases, model or [], [host, *(allow_host or [])], reference)
        note(f"Splicewise is at {address_of(listener)} (press Ctrl+C to stop)")
        if not is_local(listener):
            note("Anyone who can reach this port can use it, and traffic is not encrypted.")
        serve(app, listener)
