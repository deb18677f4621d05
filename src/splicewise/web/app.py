"""Puts the page, the API and the guard together."""

import mimetypes
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from splicewise.errors import DataError, SplicewiseError
from splicewise.web import api, lookup, schemas
from splicewise.web.catalogue import Catalogue
from splicewise.web.guard import Guard
from splicewise.web.reference import Reference, bundled_gene
from splicewise.web.refusals import Refusal

STATIC = Path(__file__).with_name("static")


def create_app(
    max_bases: int = 10_000_000,
    models: Iterable[str] = (),
    hosts: Iterable[str] = (),
    reference: Reference | None = None,
) -> FastAPI:
    """The application, with further `models` to offer and further `hosts` to answer to.

    Variants are looked up in `reference`, or else in the bundled gene.
    """
    service = api.Service(Catalogue(models), max_bases, reference or bundled_gene())
    # FastAPI's two documentation pages load their scripts from other hosts.
    app = FastAPI(title="Splicewise", version=version("splicewise"), docs_url=None, redoc_url=None)
    app.state.service = service
    app.include_router(lookup.router)
    app.include_router(api.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for kind in (SplicewiseError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, hosts=hosts, max_bases=max_bases, max_bytes=service.max_bytes)
    return app


def warm_up(app: FastAPI) -> None:
    """Do each job once, so that code is compiled and loaded while the visitor is still pasting."""
    service = api.Service(app.state.service.models, 1_000_000, bundled_gene())
    lookup.draw_variant(schemas.VariantJob(variants="TSC2:c.976-15G>A"), service)
    app.state.service.reference.warm_up()
    dna, proteins = (
        (STATIC / "examples" / name).read_text("utf-8") for name in ("exon.fa", "proteins.fa")
    )
    api.find_sites(schemas.SitesJob(sequence=dna), service)
    api.check_boundary(schemas.CheckJob(sequence=dna, junction=100, site="donor"), service)
    api.find_exons(schemas.ExonsJob(sequence=dna), service)
    api.try_mutation(schemas.MutationJob(sequence=dna, edited=dna + "A"), service)
    api.predict_factors(schemas.FactorsJob(sequence=proteins), service)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = Refusal.invalid(error)
    elif isinstance(error, HTTPException):
        error = Refusal(f"{error.detail}; see /openapi.json", status=error.status_code)
    if not isinstance(error, Refusal):
        error = Refusal(str(error), "sequence" if isinstance(error, DataError) else None)
    return error.response()
