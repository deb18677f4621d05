"""The two decorators behind all compiled code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # A read-only install with no home folder has nowhere safe for a cache (one in a shared
    # temporary folder would run whatever another user put there), so it compiles in each run.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
