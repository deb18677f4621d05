"""The `splicewise` program: finds its commands, and turns expected errors into one line."""

import functools
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Annotated, Any

import typer

from splicewise.cli import commands
from splicewise.cli.options import note
from splicewise.errors import SplicewiseError, UsageError

_OUTPUTS = ("output", "filtered", "plot", "report")  # the parameters that name files to write


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"splicewise {version('splicewise')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Predict splice sites, exons, splicing variants and splicing factors.

    \b
    splicewise scan genome.fa.gz -o sites.tsv
    splicewise variants calls.vcf.gz --genome genome.fa.gz --annotation genes.gtf
    echo CAGGTAAGT | splicewise score --site donor
    """


def _same_file(given: Any, output: os.PathLike[str]) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(given) == "-" else os.stat(given)
        return os.path.isfile(output) and os.path.samestat(status, os.stat(output))
    return False


def _sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Refuse, before any work, to write a result over a file that the command reads."""

    @functools.wraps(command)
    def checked(**options: Any) -> None:
        outputs = [options[name] for name in _OUTPUTS if options.get(name)]
        values = (value for name, value in options.items() if name not in _OUTPUTS)
        for given in chain.from_iterable(v if isinstance(v, list) else [v] for v in values):
            is_input = isinstance(given, str | os.PathLike)
            if is_input and any(_same_file(given, output) for output in outputs):
                raise UsageError(f"the output would replace the input {given}; choose another name")
        command(**options)

    return checked


def _build() -> typer.Typer:
    app = typer.Typer(
        callback=_overview,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name)(_sparing_inputs(command))
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        _build()(list(arguments), prog_name="splicewise")
    except SystemExit as stop:
        return int(stop.code or 0)
    except SplicewiseError as error:
        note(f"splicewise: error: {error}")
        return error.exit_status
    except OSError as error:  # a full disk, for one
        place = f"{error.filename}: " if error.filename else ""
        note(f"splicewise: error: {place}{error.strerror or error}")
        return 1
    return 0


def main() -> None:
    # --threads decides how many cores are used, not the linear algebra library.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Leaving by an exception removes partial output when a scheduler ends the job.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Imports make many objects and little garbage; searching them is a fifth of the start-up.
    gc.set_threshold(1_000_000)
    if sys.stdout:
        # Under PYTHONUNBUFFERED, printing would drop the rest of a short write without an error.
        lines = io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(lines, sys.stdout.encoding, line_buffering=True)
    status = run(sys.argv[1:])
    if status and sys.stdout:
        with suppress(OSError):  # or Python would report a failed write again, with status 120
            sys.stdout.close()
    gc.freeze()  # nor is there any use in searching them on the way out
    sys.exit(status)
