"""The decorators behind all compiled code."""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])
_IMPORT = re.compile(rb"^(?:from|import) splicewise\.([\w.]+)", re.MULTILINE)


@cache
def _read(file: Path) -> tuple[bytes, list[Path]]:
    """A file's text, and the package's files that its top imports. A folder counts whole."""
    text, imported = file.read_bytes(), []
    for name in _IMPORT.findall(text):
        stem = Path(__file__).parent.joinpath(*name.decode().split("."))
        imported += [*sorted(stem.glob("*.py")), *stem.parent.glob(f"{stem.name}.py")]
    return text, imported


@cache
def _stamp(file: Path) -> str:
    """A digest of a file and of what it imports, directly or not."""
    files, digest = [file], hashlib.sha256()
    for each in files:
        text, imported = _read(each)
        digest.update(text)
        files += [other for other in dict.fromkeys(imported) if other not in files]
    return digest.hexdigest()[:12]


@cache
def _announce_compiling() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("Compiling for this processor; later runs will skip this step", file=sys.stderr)


class _QuickCache(FunctionCache):
    """Loads machine code without first importing the whole compiler, which a miss does itself.

    This is no public interface, hence the cap on Numba's version. It stays because with
    `cache=True` a small `splicewise score` takes 47% more CPU time.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with suppress(OSError):
            if loaded := self._load_overload(sig, target_context):
                return loaded
        _announce_compiling()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full or read-only cache costs time, not the result.
            super().save_overload(sig, data)


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs.

    A kernel starts faster if its caller makes the arrays, and if it avoids NumPy's functions:
    `np.empty` makes every run import a part of the compiler, and `np.searchsorted` SciPy too.
    """
    # Numba watches only a kernel's own file, but compiles in what that imports too. It files the
    # machine code by name, so with the sources in the name, an upgrade never finds old code.
    if (file := Path(function.__code__.co_filename)).is_file():
        function.__qualname__ = f"_{_stamp(file)}.{function.__qualname__}"
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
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
