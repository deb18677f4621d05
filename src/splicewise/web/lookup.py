"""The endpoints that give the answer of `splicewise variants`, in rows and as a picture."""

import json
from io import BytesIO

import polars as pl
from fastapi import APIRouter, Response

from splicewise.errors import UsageError
from splicewise.formats.dna import decode
from splicewise.formats.vcf import COLUMNS
from splicewise.genome.sequence import Genome
from splicewise.variants import card
from splicewise.variants.copies import name_edits, shared_start
from splicewise.variants.output import kept_names, rounded
from splicewise.variants.run import Run
from splicewise.variants.shortlist import Shortlist
from splicewise.web import schemas
from splicewise.web.api import Served, only_sequence
from splicewise.web.reference import Reference
from splicewise.web.refusals import Refusal, blame
from splicewise.web.replies import attachment

_VCF_HEADER = "##fileformat=VCFv4.2\n" + "\t".join(COLUMNS[:8]) + "\n"
_IMAGES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Problem}})


@router.post("/variants", response_model=schemas.Answers)
def look_up(job: schemas.VariantsJob, service: Served) -> Response:
    """The rows of `splicewise variants`, for names, a table or a VCF."""
    model, text = service.models.site_model(job.model), BytesIO()
    with blame("variants"), service.reference.run(job.variants, model, job.transcripts) as run:
        if job.format != "json":
            try:
                run.write(text, job.format)
            except UsageError as error:
                raise Refusal(str(error), "format") from error
            return attachment(f"variants.{job.format}", text.getvalue())
        parts = list(run.parts())
    if not parts:
        raise Refusal("there are no variants here, only a header", "variants")
    rows, subjects = (pl.concat(part) for part in zip(*parts, strict=True))
    about = {
        "queries": _queries(subjects, run).to_list(),
        "own_columns": kept_names(run.source, run.names),
        "is_vcf": run.source.vcf is not None,
        "notes": [f"{run.summary}."],
    }
    body = f'{{"rows":{_as_printed(rows).write_json()},{json.dumps(about)[1:]}'
    return Response(body, media_type="application/json")


@router.post("/variant", response_model=schemas.Drawn)
def draw_variant(job: schemas.VariantJob, service: Served) -> Response:
    """One variant on one transcript: its words and picture, and the other transcripts."""
    model, reference = service.models.site_model(job.model), service.reference
    with blame("variants"):
        with reference.run(job.variants, model, "all") as run:
            every = Shortlist(run).gather()
        if run.summary.alleles.total() != 1:
            raise Refusal("give just one variant here; /api/variants takes a list", "variants")
        wanted, names = job.transcript, every.rows["transcript"].to_list()
        if wanted is None and len(names) > 1:
            with reference.run(job.variants, model) as run:
                wanted = Shortlist(run).gather().rows["transcript"][0]
        if wanted is not None and wanted not in names:
            raise Refusal(f"the variant touches no transcript named {wanted}", "transcript")
        return _picture(every, names.index(wanted) if wanted else 0, job)


@router.post("/mutation-picture", response_model=schemas.Drawn)
def draw_mutation(job: schemas.MutationPictureJob, service: Served) -> Response:
    """The same for a sequence and a copy with one edit, where no transcript is known."""
    model = service.models.site_model(job.model)
    original = only_sequence(service.genome(job.sequence), "sequence")
    edited = only_sequence(service.genome(job.edited, field="edited"), "edited")
    with blame("edited"):
        if len(name_edits(original, edited)) != 1:
            raise Refusal("a verdict and a picture are given for one edit at a time", "edited")
        old, new = decode(original), decode(edited)
        head = shared_start(original, edited)
        tail = shared_start(original[head:][::-1], edited[head:][::-1])
        if head + tail == min(len(old), len(new)):  # VCF has no empty allele
            head, tail = (head - 1, tail) if head else (head, tail - 1)
        ref, alt = (text[head : len(text) - tail] for text in (old, new))
        record = f"sequence\t{head + 1}\t.\t{ref}\t{alt}\t.\t.\t.\n"
        with Reference(Genome({"sequence": old}), None).run(_VCF_HEADER + record, model) as run:
            return _picture(Shortlist(run).gather(), 0, job)


def _queries(subjects: pl.DataFrame, run: Run) -> pl.Series:
    """For each row, a text that gives its allele alone."""
    if run.source.vcf is None:
        return subjects["id"]
    fields = [pl.format("SVTYPE={}", "sv_type"), pl.format("SVLEN={}", "sv_length")]
    info = pl.concat_str(fields, separator=";", ignore_nulls=True).replace("", ".")
    line = pl.format(
        "{}\t{}\t{}\t{}\t{}\t.\t.\t{}\n", "contig", "position", "id", "ref", "alt", info
    )
    return subjects.select(_VCF_HEADER + line).to_series()


def _as_printed(rows: pl.DataFrame) -> pl.DataFrame:
    return rounded(rows).cast(dict(rows.schema))  # type: ignore[arg-type]


def _picture(shortlist: Shortlist, row: int, job: schemas.PictureJob) -> Response:
    from splicewise.variants import picture  # slow to import, so not before the server is up

    answer, image = shortlist.rows.row(row, named=True), BytesIO()
    scenes = [] if answer["score"] is None else [shortlist.scene(row)]
    if job.format != "json":
        if not scenes:
            raise Refusal(f"there is nothing to draw. {answer['summary']}", "format")
        picture.save(scenes, image, job.format)
        return attachment(f"variant.{job.format}", image.getvalue(), _IMAGES[job.format])
    if scenes:
        width = picture.NARROW if job.narrow else picture.WIDE
        picture.save(scenes, image, "svg", width=width, heading=False)
    rows = _as_printed(shortlist.rows)
    choices = rows.drop_nulls("transcript").select("gene", "transcript", "verdict", "score")
    drawn = schemas.Drawn(
        title=card.title(answer),
        subtitle="; ".join(card.subtitle(answer)),
        verdict=card.verdict(answer),
        row=rows.row(row, named=True),
        transcripts=choices.sort("gene", "transcript").to_dicts(),
        svg=image.getvalue().decode() or None,
    )
    return Response(drawn.model_dump_json(), media_type="application/json")
