"""Remove redundant proteins: with CD-HIT, or with its rule on a homology search."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.programs import Cost, program_version, run_program, write_numbered
from splicewise_studies.factors.sets import PAPER_SETS, SETS
from splicewise_studies.factors.store import Arrays, Store, digest
from splicewise_studies.factors.study import HUMAN

# The longest word that CD-HIT's manual allows from each identity upwards.
WORD_LENGTHS = {0.7: 5, 0.6: 4, 0.5: 3, 0.4: 2}
RULE = "CD-HIT's rule on MMseqs2"
_PROGRAMS = {"rule": RULE, "psi-cd-hit": "psi-cd-hit"}


def remove_redundancy(
    proteins: pd.DataFrame, hits: Hits, settings: Mapping[str, Any], store: Store, threads: int = 1
) -> tuple[NDArray[np.bool_], pd.DataFrame]:
    """Cluster each human set alone. Returns which proteins stay, and the paper's Table 1.

    Where a program other than the rule is used, the table also tells how far the rule agrees.
    """
    sequences, human = proteins["sequence"], proteins["species"] == HUMAN
    lengths = sequences.str.len().to_numpy()
    members = {name: (human & (proteins["set"] == name)).to_numpy() for name in SETS}
    counted = np.any([members[name] for name in PAPER_SETS], axis=0)

    def row(identity: float, program: str, kept: NDArray[np.bool_]) -> dict[str, Any]:
        counts = {name: int((kept & members[name]).sum()) for name in PAPER_SETS}
        return {"identity": identity, "program": program, **counts}

    rows, used = [row(1.0, "none", counted)], human.to_numpy()
    for identity in sorted({*settings["table_identities"], settings["identity"]}, reverse=True):
        program = "cd-hit" if identity >= settings["cd_hit_from"] else _PROGRAMS[settings["below"]]
        by_rule = np.any([keep_by_rule(hits, lengths, m, identity) for m in members.values()], 0)
        kept, agreement = by_rule.copy(), {}
        if program != RULE:
            keep = keep_by_cd_hit if program == "cd-hit" else keep_by_psi_cd_hit
            for member in members.values():
                kept[member] = keep(sequences[member].tolist(), identity, store, threads)
            agreement["kept_by_rule"] = (by_rule & counted).sum()
            agreement["same_verdict"] = (kept == by_rule)[counted].mean()
        rows.append(row(identity, program, kept) | agreement)
        if identity == settings["identity"]:
            used = kept | ~human.to_numpy()
    return used, pd.DataFrame(rows, columns=[*rows[0], "kept_by_rule", "same_verdict"])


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
    options = ("-c", identity, "-l", 0)
    return _cluster("psi-cd-hit.pl", sequences, options, ("-blp", threads), store)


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


def identities(hits: Hits, lengths: NDArray) -> NDArray[np.float64]:
    """CD-HIT's identity of each hit: identical residues over the shorter sequence's length."""
    return hits.identical / np.minimum(lengths[hits.query], lengths[hits.target])


def keep_by_rule(
    hits: Hits, lengths: NDArray, members: NDArray[np.bool_], identity: float
) -> NDArray[np.bool_]:
    """Apply CD-HIT's rule to the `members` of an all-against-all search.

    Longest first, a sequence is kept unless it reaches the identity with one that was kept.
    """
    close = identities(hits, lengths) >= identity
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
