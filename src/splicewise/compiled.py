"""The decorators behind all compiled code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Loads machine code without first importing the whole compiler, which takes 0.35 s.

    Cached code needs only the runtime. On a miss, the compiler imports its own parts.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # A read-only install with no home folder has nowhere safe for a cache (one in a shared
    # temporary folder would run whatever another user put there), so it compiles in each run.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


def tight(function: Function) -> Function:
    """A kernel that makes no arrays, and so is spared counting references in its inner loops."""
    return kernel(function, _nrt=False)


def inline(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
