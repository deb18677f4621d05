"""The endpoints. Each reads pasted text, calls the package as a command would, and replies."""

from dataclasses import dataclass
from importlib.metadata import version
from io import BytesIO
from typing import Annotated, Any

import numpy as np
import polars as pl
from fastapi import APIRouter, Depends, Request, Response

from splicewise.exons.nearby import check_nearby
from splicewise.exons.predict import Search, exon_columns
from splicewise.factors.predict import write_predictions
from splicewise.formats.columns import Columns, write_table
from splicewise.formats.dna import Bases, decode
from splicewise.formats.exon_output import write_exons
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.sequence import Genome
from splicewise.sites.explain import explain_site
from splicewise.sites.scan import Tally, write_scan
from splicewise.variants.copies import name_edits
from splicewise.variants.sequences import changed_sites
from splicewise.web import schemas
from splicewise.web.catalogue import Catalogue
from splicewise.web.packed import unpack
from splicewise.web.pasted import defuse_names, to_fasta
from splicewise.web.reference import Reference
from splicewise.web.refusals import Refusal, blame
from splicewise.web.replies import reply, rows_reply
from splicewise.web.schemas import Table

MAX_SITES = 1_000_000
EDITS_NAMED = 10
_MODEL_JOBS: dict[str, type[schemas.DnaJob | schemas.Lookup]] = {
    "variants": schemas.VariantsJob,
    "sites": schemas.SitesJob,
    "check": schemas.CheckJob,
    "exons": schemas.ExonsJob,
    "mutation": schemas.MutationJob,
}


@dataclass(frozen=True)
class Service:
    """What one server offers."""

    models: Catalogue
    max_bases: int
    reference: Reference

    @property
    def max_bytes(self) -> int:
        """Room for headers, numbered lines and GenBank's features, or for an edited copy."""
        return 2 * self.max_bases + 1_000_000

    def fasta(self, text: str, format: str = "json", field: str = "sequence") -> bytes:
        """Always bytes: the package would take a string for a path."""
        fasta = to_fasta(text, self.max_bases, field)
        return fasta if format == "json" else defuse_names(fasta)

    def genome(self, text: str, format: str = "json", field: str = "sequence") -> Genome:
        with blame(field):
            return Genome(self.fasta(text, format, field))


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]
_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"text/plain": {}}}}
router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Problem}})


@router.get("/settings")
def settings(service: Served) -> schemas.Settings:
    """The models on offer, and the limits."""
    return schemas.Settings(
        version=version("splicewise"),
        max_bases=service.max_bases,
        max_bytes=service.max_bytes,
        reach=service.models.reach,
        reference=service.reference.title,
        reference_note=service.reference.note,
        models=service.models.describe(),
        default_models={
            name: job.model_fields["model"].default for name, job in _MODEL_JOBS.items()
        },
    )


@router.post("/unpack")
def unpack_file(job: schemas.Packed, service: Served) -> schemas.Unpacked:
    """The text of a file that is compressed with gzip, bgzip, bzip2 or xz."""
    return schemas.Unpacked(text=unpack(job.content, service.max_bytes, service.max_bases))


@router.post("/sequences", response_model=Table[schemas.SequenceRow])
def read_sequences(job: schemas.Pasted, service: Served) -> Response:
    """Pasted DNA as the other endpoints read it."""
    genome = service.genome(job.sequence)
    bases = [decode(genome.fetch(name)) for name in genome.lengths]
    return rows_reply(pl.DataFrame({"name": list(genome.lengths), "bases": bases}))


@router.post("/sites", response_model=Table[schemas.SiteRow], responses=_FILE)
def find_sites(job: schemas.SitesJob, service: Served) -> Response:
    """Splice sites on both strands, as `splicewise scan` finds them."""
    model, text = service.models.site_model(job.model), BytesIO()
    fasta = service.fasta(job.sequence, job.format)
    written = "tsv" if job.format == "json" else job.format
    tally = write_scan(fasta, text, model, job.min_score, written, progress=_limit_sites)
    notes = []
    if tally.unscorable:
        notes.append(
            f"{tally.unscorable:,} of {tally.candidates:,} candidates could not be scored, being "
            "too near an N or a sequence's end."
        )
    return reply("sites", text.getvalue(), job.format, schemas.SiteRow, notes)


@router.post("/explain")
def explain(job: schemas.OneSite, service: Served) -> schemas.Why:
    """Why a site scores as it does: the change from every substitution that the model sees."""
    model, genome = service.models.site_model(job.model), service.genome(job.sequence)
    bases = genome.fetch(_contig_of(job, genome))
    with blame("junction"):
        why = explain_site(bases, job.junction, job.site, job.strand, model)
    return schemas.Why(
        score=round(why.score, 2),
        bases=decode(why.bases),
        positions=why.positions.tolist(),
        changes=why.changes.round(3).tolist(),
        contributions=why.contributions.round(3).tolist(),
    )


@router.post("/check", response_model=Table[schemas.BoundaryRow], responses=_FILE)
def check_boundary(job: schemas.CheckJob, service: Served) -> Response:
    """The verdict of `splicewise check` on one boundary, then on its rivals within 50 nt."""
    judge, genome = service.models.judge(job.model), service.genome(job.sequence, job.format)
    contig = _contig_of(job, genome)
    columns = check_nearby(genome, contig, job.junction, job.site, job.strand, judge)
    return reply("boundaries", _tabulate(columns), job.format, schemas.BoundaryRow)


@router.post("/exons", response_model=Table[schemas.ExonRow], responses=_FILE)
def find_exons(job: schemas.ExonsJob, service: Served) -> Response:
    """Internal coding exons with checked boundaries, as `splicewise exons` finds them."""
    judge, genome = service.models.judge(job.model), service.genome(job.sequence, job.format)
    columns, text = exon_columns(genome, Search(job.strand, job.prior), judge), BytesIO()
    write_exons(text, columns, "tsv" if job.format == "json" else job.format)
    return reply("exons", text.getvalue(), job.format, schemas.ExonRow)


@router.post("/mutation", response_model=Table[schemas.ChangeRow], responses=_FILE)
def try_mutation(job: schemas.MutationJob, service: Served) -> Response:
    """The sites that the edits change or leave unscorable. The note names the edits."""
    model = service.models.site_model(job.model)
    original = only_sequence(service.genome(job.sequence), "sequence")
    edited = only_sequence(service.genome(job.edited, field="edited"), "edited")
    with blame("edited"):
        table, edits = changed_sites(original, edited, model), name_edits(original, edited)
    columns: dict[str, Any] = {column.name: column.to_numpy() for column in table}
    for name, values in columns.items():
        if table[name].dtype == pl.String:
            columns[name] = Labels(np.arange(len(values)), values.tolist())
        elif not name.endswith("junction"):
            columns[name] = Fixed(values, 2 if name.endswith("score") else 4)
    more = f" and {len(edits) - EDITS_NAMED:,} more" if len(edits) > EDITS_NAMED else ""
    named = f"Compared with the original: {', '.join(edits[:EDITS_NAMED])}{more}."
    notes = [named if edits else "The two sequences are the same."]
    return reply("changes", _tabulate(columns), job.format, schemas.ChangeRow, notes)


@router.post("/factors", response_model=Table[schemas.FactorRow], responses=_FILE)
def predict_factors(job: schemas.FactorsJob, service: Served) -> Response:
    """Each protein's probability of being a splicing factor, as `splicewise factors` gives it."""
    fasta, text = to_fasta(job.sequence, service.max_bases, protein=True), BytesIO()
    tally = write_predictions(fasta, text, prevalence=job.prevalence, rna_binding=job.rna_binding)
    return reply("factors", text.getvalue(), job.format, schemas.FactorRow, tally.notes())


def _limit_sites(tally: Tally) -> None:
    if tally.reported > MAX_SITES:
        advice = "raise the minimum score, or use the command line"
        raise Refusal(f"there are over {MAX_SITES:,} such sites; {advice}", "min_score", 413)


def _only_contig(genome: Genome, field: str) -> str:
    if len(genome.lengths) > 1:
        raise Refusal(f"there are {len(genome.lengths):,} sequences here; give just one", field)
    return next(iter(genome.lengths))


def only_sequence(genome: Genome, field: str) -> Bases:
    return genome.fetch(_only_contig(genome, field))


def _contig_of(job: schemas.OneSite, genome: Genome) -> str:
    contig = _only_contig(genome, "sequence")
    if job.junction > (length := genome.lengths[contig]):
        raise Refusal(f"the sequence has only {length:,} bases; count from its start", "junction")
    return contig


def _tabulate(columns: Columns) -> bytes:
    text = BytesIO()
    write_table(text, columns)
    return text.getvalue()
