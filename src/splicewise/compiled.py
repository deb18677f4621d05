"""The decorators behind all compiled code."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])
_IMPORT = re.compile(rb"^from splicewise\.([\w.]+) import", re.MULTILINE)


@cache
def _sources(file: Path) -> frozenset[int]:
    """Checksums of a file and of the package's modules that its top imports, directly or not."""
    text = file.read_bytes()
    sums = {zlib.crc32(text)}
    for name in _IMPORT.findall(text):
        stem = Path(__file__).parent.joinpath(*name.decode().split("."))
        if stem.with_suffix(".py").is_file():
            sums |= _sources(stem.with_suffix(".py"))
    return frozenset(sums)


class _QuickCache(FunctionCache):
    """Loads machine code without first importing the whole compiler, which takes 0.35 s.

    Cached code needs only the runtime. On a miss, the compiler imports its own parts.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba watches only a kernel's own file, but compiles in what it imports too.
        sources = _sources(Path(self._py_func.__code__.co_filename))
        return super()._index_key(sig, codegen), sources


def kernel(function: Function, **options: Any) -> Function:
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
