"""ESM-2 embeddings by way of the store, so that a killed run resumes."""

import time
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from splicewise.factors.esm import Embedder
from splicewise_studies.factors.programs import Cost, peak_mb
from splicewise_studies.factors.store import Arrays, Store, digest

BLOCK = 256


def stored_embeddings(
    sequences: Sequence[str], model: str, store: Store, threads: int = 1
) -> NDArray[np.float16]:
    """A row for each sequence. PyTorch is loaded only if some are not in the store."""
    embedder = cache(lambda: Embedder(model, threads))

    def compute(block: Sequence[str], cost: Cost) -> Arrays:
        started = time.process_time()
        values = embedder().embed(block)
        cost.cpu_seconds, cost.peak_mb = time.process_time() - started, peak_mb()
        return {"values": values}

    blocks = (sequences[first : first + BLOCK] for first in range(0, len(sequences), BLOCK))
    stored = (store.get("esm", (model, digest(b)), partial(compute, b)) for b in blocks)
    return np.vstack([arrays["values"] for arrays in stored])
