"""`splicewise serve`"""

from typing import Annotated

import typer

from splicewise.cli.options import model_option, note


def command(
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
    splicewise serve
    splicewise serve --port 8080 --model maxentscan --model arabidopsis.npz

    The page finds sites and exons, checks a boundary, tries mutations and predicts splicing
    factors. The API is described at /openapi.json. The server stores no sequence.
    """
    from splicewise.web.app import create_app
    from splicewise.web.server import address_of, is_local, listen, serve

    with listen(host, port) as listener:
        app = create_app(max_bases, model or [], [host, *(allow_host or [])])
        note(f"Splicewise is at {address_of(listener)} (press Ctrl+C to stop)")
        if not is_local(listener):
            note("Anyone who can reach this port can use it, and traffic is not encrypted.")
        serve(app, listener)
