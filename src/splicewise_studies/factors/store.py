"""Keep the results of costly programs under a digest of all that they depend on.

Snakemake deletes a job's output before it repeats the job. The store is not an output, so a
repeated or resumed job computes only what is new.
"""

import hashlib
import inspect
import logging
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from splicewise.formats.files import atomic_path
from splicewise_studies.factors.programs import Cost
from splicewise_studies.workflow.code import code_digest

Arrays = dict[str, np.ndarray]


def digest(parts: Iterable[object]) -> str:
    """A SHA-256 of the parts' text, in order."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(f"{part}\n".encode())
    return hashed.hexdigest()


@dataclass
class Store:
    """A folder of results. `cost` sums what those handed out took when they were computed."""

    folder: Path
    cost: Cost = field(default_factory=Cost)

    def get(self, kind: str, key: Iterable[object], compute: Callable[[Cost], Arrays]) -> Arrays:
        """The stored result for `key`, computed first if it is missing or damaged.

        The code of `compute`'s module, and of those that it imports, counts as part of the key.
        """
        module = inspect.getfile(compute.func if isinstance(compute, partial) else compute)
        name = digest([*key, code_digest(Path(module))])
        path = Path(self.folder, kind, name[:2], f"{name}.npz")
        arrays = _read(path)
        if arrays is None:
            cost = Cost()
            arrays = compute(cost)
            arrays["cost"] = np.array([cost.cpu_seconds, cost.peak_mb])
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(path) as unfinished, open(unfinished, "wb") as file:
                np.savez_compressed(file, allow_pickle=False, **arrays)
        cpu_seconds, peak_mb = arrays.pop("cost").tolist()
        self.cost.cpu_seconds += cpu_seconds
        self.cost.peak_mb = max(self.cost.peak_mb, peak_mb)
        return arrays

    def account(self) -> str:
        """A line for a job's log."""
        return (
            f"Computing these results, now or earlier, took {self.cost.cpu_seconds:.0f} CPU "
            f"seconds and at most {self.cost.peak_mb:.0f} MB."
        )


def _read(path: Path) -> Arrays | None:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            return {"cost": stored["cost"], **stored}
    except FileNotFoundError:
        return None
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, KeyError):
        logging.getLogger(__name__).warning("%s is damaged; computing it again", path)
        return None
