"""One MMseqs2 search, which serves clustering, the leak audit and the PSI-BLAST prefilter."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from splicewise.formats.files import PathLike
from splicewise_studies.factors.programs import Cost, program_version, run_program, write_numbered
from splicewise_studies.factors.store import Arrays, Store, digest

MAX_CANDIDATES = 300
# Candidates come best first, so a run of failures means that the homologues are used up.
ALIGN_OPTIONS = ("-a", "-e", 0.001, "--max-rejected", 10)


@dataclass(frozen=True)
class Hits:
    """Significant alignments, and the looser k-mer matches that they were chosen from.

    Queries and targets are positions in the lists that were searched.
    """

    query: np.ndarray
    target: np.ndarray
    identical: np.ndarray
    bits: np.ndarray
    candidate_query: np.ndarray
    candidate_target: np.ndarray

    def save(self, path: PathLike) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: PathLike) -> "Hits":
        with np.load(path) as saved:
            return cls(**saved)


def search(
    queries: Sequence[str],
    targets: Sequence[str],
    store: Store,
    sensitivity: float = 5.7,
    threads: int = 1,
) -> Hits:
    """Search every query against every target."""
    options = ("-s", sensitivity, "--max-seqs", MAX_CANDIDATES)

    def compute(cost: Cost) -> Arrays:
        with _prefiltered(queries, targets, options, threads, cost) as (mmseqs, folder):
            mmseqs("align", "q", "t", "loose", "hits", *ALIGN_OPTIONS)
            columns = ("--format-output", "query,target,nident,bits")
            mmseqs("convertalis", "q", "t", "hits", "hits.tsv", *columns)
            hits = _read_pairs(folder / "hits.tsv", ["query", "target", "identical", "bits"])
            return hits | _read_pairs(folder / "loose.tsv", ["candidate_query", "candidate_target"])

    key = (digest(queries), digest(targets), program_version("mmseqs"), *options, *ALIGN_OPTIONS)
    return Hits(**store.get("homology", key, compute))


def search_proteome(
    proteome: Sequence[str], others: Sequence[str], store: Store, sensitivity: float, threads: int
) -> Hits:
    """Search the proteome, and after it the other proteins, against the proteome.

    The two are stored apart, so that choosing other proteins does not repeat the long search.
    """
    hits = search(proteome, proteome, store, sensitivity, threads)
    if not others:
        return hits
    more = vars(search(others, proteome, store, sensitivity, threads))
    for name in ("query", "candidate_query"):
        more[name] = more[name] + len(proteome)
    return Hits(**{name: np.r_[values, more[name]] for name, values in vars(hits).items()})


def match_words(
    queries: Sequence[str], targets: Sequence[str], store: Store, sensitivity: float, threads: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The queries, targets and ungapped scores of the k-mer matches alone."""
    options = ("-s", sensitivity, "--max-seqs", 2 * MAX_CANDIDATES)

    def compute(cost: Cost) -> Arrays:
        with _prefiltered(queries, targets, options, threads, cost) as (_, folder):
            return _read_pairs(folder / "loose.tsv", ["query", "target", "score"])

    key = (digest(queries), digest(targets), program_version("mmseqs"), *options)
    found = store.get("words", key, compute)
    return found["query"], found["target"], found["score"]


@contextmanager
def _prefiltered(
    queries: Sequence[str], targets: Sequence[str], options: tuple, threads: int, cost: Cost
) -> Iterator[tuple[Callable[..., None], Path]]:
    """A folder with the databases `q` and `t` and their matches `loose`, and MMseqs2 run in it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def mmseqs(*arguments: object) -> None:
            run_program("mmseqs", *arguments, "--threads", threads, cost=cost, folder=folder)

        for database, sequences in (("q", queries), ("t", targets)):
            write_numbered(folder / f"{database}.fa", sequences)
            creation = ("createdb", f"{database}.fa", database, "--dbtype", 1, "--shuffle", 0)
            run_program("mmseqs", *creation, cost=cost, folder=folder)
        mmseqs("prefilter", "q", "t", "loose", *options)
        mmseqs("createtsv", "q", "t", "loose", "loose.tsv")
        yield mmseqs, folder


def _read_pairs(path: Path, names: list[str]) -> Arrays:
    """The leading columns as numbers, in an order that does not depend on the threads."""
    if not path.stat().st_size:
        return {name: np.empty(0, np.int32) for name in names}
    table = pl.read_csv(path, separator="\t", has_header=False, infer_schema=False)
    table = table.select(pl.nth(range(len(names))).str.strip_prefix("s").cast(pl.Float64))
    table = table.cast(pl.Int32).sort(table.columns[0], maintain_order=True)
    return {name: column.to_numpy() for name, column in zip(names, table, strict=True)}
