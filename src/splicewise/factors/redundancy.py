"""Remove redundant proteins: with CD-HIT, or with its rule on a homology search."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from splicewise.factors.homology import Hits
from splicewise.factors.programs import Cost, program_version, run_program, write_numbered
from splicewise.factors.store import Arrays, Store, digest

# The longest word that CD-HIT's manual allows from each identity upwards.
WORD_LENGTHS = {0.7: 5, 0.6: 4, 0.5: 3, 0.4: 2}


def keep_by_cd_hit(
    sequences: Sequence[str], identity: float, store: Store, threads: int = 1
) -> NDArray[np.bool_]:
    """Which sequences `cd-hit` keeps as representatives. It needs an identity of 0.4 or more."""
    word = next(length for lowest, length in WORD_LENGTHS.items() if identity >= lowest)
    options = ("-c", identity, "-n", word, "-l", word, "-M", 0)
    kept = _cluster("cd-hit", sequences, options, ("-T", threads), store)
    # CD-HIT discards what is no longer than -l, which is not the same as finding it redundant.
    return kept | np.array([len(sequence) <= word for sequence in sequences], dtype=bool)


def keep_by_psi_cd_hit(
    sequences: Sequence[str], identity: float, store: Store, threads: int = 1
) -> NDArray[np.bool_]:
    """Which sequences `psi-cd-hit.pl`, which runs BLAST for each representative, keeps."""
    return _cluster("psi-cd-hit.pl", sequences, ("-c", identity), ("-blp", threads), store)


def _cluster(
    program: str, sequences: Sequence[str], options: tuple, parallel: tuple, store: Store
) -> NDArray[np.bool_]:
    def compute(cost: Cost) -> Arrays:
        kept = np.zeros(len(sequences), dtype=bool)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_numbered(folder / "in", sequences)
            run_program(
                program, "-i", "in", "-o", "out", *options, *parallel, cost=cost, folder=folder
            )
            numbers = re.findall(r"^>s(\d+)", (folder / "out").read_text(), re.MULTILINE)
        kept[list(map(int, numbers))] = True
        return {"kept": kept}

    if not sequences:
        return np.zeros(0, dtype=bool)
    key = (digest(sequences), program, program_version("cd-hit"), *options)
    return store.get("clusters", key, compute)["kept"]


def identities(hits: Hits, query_lengths: NDArray, target_lengths: NDArray) -> NDArray[np.float64]:
    """CD-HIT's identity of each hit: identical residues over the shorter sequence's length."""
    return hits.identical / np.minimum(query_lengths[hits.query], target_lengths[hits.target])


def keep_by_rule(
    hits: Hits, lengths: NDArray, members: NDArray[np.bool_], identity: float
) -> NDArray[np.bool_]:
    """Apply CD-HIT's rule to the `members` of an all-against-all search.

    Longest first, a sequence is kept unless it reaches the identity with one that was kept.
    """
    close = identities(hits, lengths, lengths) >= identity
    close &= members[hits.query] & members[hits.target] & (hits.query != hits.target)
    rank = np.argsort(np.argsort(-lengths, kind="stable"))
    pairs = np.sort(rank[np.column_stack([hits.query[close], hits.target[close]])], axis=1)
    longer, shorter = pairs[np.argsort(pairs[:, 0])].T
    kept = np.ones(len(lengths), dtype=bool)
    leaders, starts = np.unique(longer, return_index=True)
    for leader, followers in zip(leaders, np.split(shorter, starts)[1:], strict=True):
        if kept[leader]:
            kept[followers] = False
    return kept[rank] & members
