"""Every error leaves the API in one shape, which names the field at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from fastapi.exceptions import RequestValidationError
from starlette.responses import Response

from splicewise.errors import DataError, SplicewiseError
from splicewise.web.schemas import Problem

# Plain words for the validator's complaints, by the start of their type.
_COMPLAINTS = {
    "greater_than_equal": "must be at least {ge:g}",
    "greater_than": "must be more than {gt:g}",
    "less_than_equal": "must be at most {le:g}",
    "less_than": "must be less than {lt:g}",
    "int_": "must be a whole number, such as 540",
    "float_": "must be a number, such as 0.5",
    "finite_": "must be a number, such as 0.5",
    "literal_": "must be {expected}",
    "missing": "is needed",
    "extra_": "is not a field of this request; see /openapi.json",
    "": "is not as /openapi.json describes it",
}


class Refusal(SplicewiseError):
    def __init__(
        self,
        message: str,
        field: str | None = None,
        status: int = 422,
        title_line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.field, self.status, self.title_line = field, status, title_line

    @classmethod
    def too_large(cls, given: str, limit: str, field: str = "sequence") -> Self:
        advice = "send less at a time, or use the command line"
        return cls(f"the input has {given}, and the limit is {limit}; {advice}", field, 413)

    @classmethod
    def invalid(cls, error: RequestValidationError) -> Self:
        """FastAPI's own reply would repeat the input, however long."""
        first = error.errors()[0]
        field = first["loc"][-1]
        if len(first["loc"]) < 2 or not isinstance(field, str):
            return cls("the body must be a JSON object, as described at /openapi.json")
        words = next(text for kind, text in _COMPLAINTS.items() if first["type"].startswith(kind))
        return cls(f"{field[:50]} {words.format(**first.get('ctx', {}))}", field[:50])

    def response(self) -> Response:
        problem = Problem(error=str(self), field=self.field, title_line=self.title_line)
        return Response(problem.model_dump_json(), self.status, media_type="application/json")


@contextmanager
def blame(field: str) -> Iterator[None]:
    """Put the package's complaints about data down to one field of the request."""
    try:
        yield
    except DataError as error:
        raise Refusal(str(error), field) from error
