"""Position-specific scoring matrices from PSI-BLAST."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.Align import substitution_matrices
from numpy.typing import NDArray

from splicewise.errors import SplicewiseError
from splicewise.formats.proteins import AMINO_ACIDS, UNKNOWN, pack
from splicewise_studies.factors.programs import Cost, program_version, run_program, write_numbered
from splicewise_studies.factors.store import Arrays, Store, digest


class Pssm(NamedTuple):
    """A row for each residue and a column for each amino acid; BLOSUM62's rows without hits."""

    scores: NDArray[np.int8]
    has_hits: bool


class Candidates(NamedTuple):
    """The part of a database that is worth searching for one query, and the whole one's size."""

    sequences: Sequence[str]
    database_residues: int


class BlastDatabase(NamedTuple):
    """A whole database. The fingerprint changes when its content does."""

    prefix: Path
    fingerprint: str


@dataclass(frozen=True)
class PsiBlast:
    """Gives the matrix of `psiblast -num_iterations N -out_ascii_pssm`.

    It is exact for a `BlastDatabase`, and close for `Candidates`.
    """

    store: Store
    iterations: int = 3
    inclusion: float = 0.002

    def matrix(self, sequence: str, database: Candidates | BlastDatabase) -> Pssm:
        """The stored or newly computed PSSM of one protein."""
        # That matrix is the one which search N starts from, so search N is spared.
        options: tuple = (
            *("-num_iterations", self.iterations - 1, "-save_pssm_after_last_round"),
            *("-inclusion_ethresh", self.inclusion),
        )
        if isinstance(database, Candidates):
            # Not aligning weak hits loses a few that their composition would have let in.
            options += ("-evalue", self.inclusion)
            content = f"{digest(database.sequences)} {database.database_residues}"
        else:
            content = database.fingerprint
        key = (sequence, content, program_version("psiblast"), *options)

        def compute(cost: Cost) -> Arrays:
            scores, has_hits = run_psiblast(sequence, database, options, cost)
            return {"scores": scores, "has_hits": np.array(has_hits)}

        stored = self.store.get("pssm", key, compute)
        return Pssm(stored["scores"], bool(stored["has_hits"]))


def run_psiblast(
    sequence: str, database: Candidates | BlastDatabase, options: Sequence[object], cost: Cost
) -> Pssm:
    """Run `psiblast` once, with the given options."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "query.fa").write_text(f">query\n{sequence}\n")
        if isinstance(database, BlastDatabase):
            where: tuple = ("-db", quoted(database.prefix))
        elif database.sequences:
            # The matrix equals that of -seqidlist, and there is no database to open.
            write_numbered(folder / "subjects.fa", database.sequences)
            where = ("-subject", "subjects.fa", "-dbsize", database.database_residues)
        else:
            return _without_hits(sequence)
        files = ("-query", "query.fa", "-out_ascii_pssm", "pssm", "-out", "hits", "-outfmt", 6)
        try:
            run_program("psiblast", *files, *where, *options, cost=cost, folder=folder)
        except SplicewiseError as error:
            if "Karlin-Altschul" not in str(error):  # its answer to a query that is all X
                raise
        if not (folder / "pssm").exists():
            return _without_hits(sequence)
        return Pssm(parse_pssm((folder / "pssm").read_text(), len(sequence)), has_hits=True)


def quoted(prefix: Path) -> str:
    """A value for -db, in which a bare space would start another database's name."""
    return f'"{prefix.absolute()}"'


def parse_pssm(text: str, length: int) -> NDArray[np.int8]:
    """The scores of `-out_ascii_pssm`, whose rows start with a position and a residue."""
    rows = [line.replace("-", " -") for line in text.splitlines() if line.lstrip()[:1].isdigit()]
    # The statistics come last, so they show that the disk did not fill up before the end.
    if len(rows) != length or "Lambda" not in text:
        raise SplicewiseError(
            f"psiblast left an incomplete matrix ({len(rows)} of {length} rows); check that the "
            "temporary folder has free space"
        )
    scores = np.loadtxt(rows, usecols=range(2, 2 + UNKNOWN), ndmin=2)
    return scores.clip(-128, 127).astype(np.int8)


def _without_hits(sequence: str) -> Pssm:
    return Pssm(_blosum62()[pack([sequence]).residues], has_hits=False)


@cache
def _blosum62() -> NDArray[np.int8]:
    matrix = substitution_matrices.load("BLOSUM62")
    return np.array([[matrix[a][b] for b in AMINO_ACIDS] for a in f"{AMINO_ACIDS}X"], np.int8)


def pssm_vector(sequence: str, scores: NDArray[np.int8]) -> NDArray[np.float32]:
    """The paper's 400 values: rows summed by residue, over the length, through the logistic."""
    sums = np.eye(UNKNOWN + 1)[pack([sequence]).residues].T[:UNKNOWN] @ scores
    return (1 / (1 + np.exp(-sums.ravel() / len(sequence)))).astype(np.float32)
