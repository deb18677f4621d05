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
        disposition = f'attachment; filename="splicewise-{name}.{format}"'
        return Response(text, media_type="text/plain", headers={"Content-Disposition": disposition})
    table = pl.read_csv(text, separator="\t", quote_char=None, infer_schema=False)
    return rows_reply(table.with_columns(_casts(row)), notes)


def rows_reply(table: pl.DataFrame, notes: Iterable[str] = ()) -> Response:
    body = f'{{"rows":{table.write_json()},"notes":{json.dumps(list(notes))}}}'
    return Response(body, media_type="application/json")


@cache
def _casts(row: type[BaseModel]) -> list[pl.Expr]:
    """The row's own types decide, or a contig named 1 would become a number. NA becomes null."""
    return [
        pl.col(name).cast(_NUMBERS[choice["type"]], strict=False)
        for name, schema in row.model_json_schema()["properties"].items()
        for choice in schema.get("anyOf", [schema])
        if choice["type"] in _NUMBERS
    ]
