"""Tables as replies. JSON is made from the command line's own text, so the two always agree."""

import json
from collections.abc import Iterable
from functools import cache

import polars as pl
from pydantic import BaseModel
from starlette.responses import Response

_NUMBERS = {"integer": pl.Int64, "number": pl.Float64}


def reply(
    name: str, text: bytes, format: str, row: type[BaseModel], notes: Iterable[str] = ()
) -> Response:
    """`text` as a file to save or, if the format is JSON, as rows of the given kind."""
    if format != "json":
        return attachment(f"{name}.{format}", text)
    table = pl.read_csv(text, separator="\t", quote_char=None, infer_schema=False)
    return rows_reply(table.with_columns(_casts(row)), notes)


def attachment(name: str, content: bytes, media_type: str = "text/plain") -> Response:
    disposition = f'attachment; filename="splicewise-{name}"'
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def rows_reply(table: pl.DataFrame, notes: Iterable[str] = ()) -> Response:
    body = f'{{"rows":{table.write_json()},"notes":{json.dumps(list(notes))}}}'
    return Response(body, media_type="application/json")


@cache
def _casts(row: type[BaseModel]) -> list[pl.Expr]:
    """The row's own types decide, or a contig named 1 would become a number. NA becomes null."""
    casts = []
    for name, schema in row.model_json_schema()["properties"].items():
        types = {choice["type"] for choice in schema.get("anyOf", [schema])}
        casts += [pl.col(name).cast(_NUMBERS[kind], strict=False) for kind in types & {*_NUMBERS}]
        if types == {"string", "null"}:
            casts.append(pl.col(name).replace("NA", None))
    return casts
