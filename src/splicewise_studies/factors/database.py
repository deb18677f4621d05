"""What PSI-BLAST searches: the proteome, a FASTA file, or a BLAST database such as nr."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from splicewise.formats.proteins import read_proteins
from splicewise_studies.factors.candidates import Shortlists, shortlist_database, shortlist_proteome
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.programs import Cost, run_program, write_numbered
from splicewise_studies.factors.pssm import BlastDatabase, Candidates, quoted
from splicewise_studies.factors.store import Store, digest
from splicewise_studies.factors.study import HUMAN

BLOCK_RESIDUES = 250_000_000  # MMseqs2 indexes this many in about 3 GB


def prepare_database(
    folder: Path,
    proteins: pd.DataFrame,
    hits: Hits,
    database: Path | None,
    prefilter: bool,
    store: Store,
    threads: int = 1,
) -> None:
    """Leave in `folder` what each `used` protein is to be searched against.

    Without a `database`, that is the human proteins.
    """
    folder.mkdir(parents=True, exist_ok=True)
    proteome = proteins["sequence"][proteins["species"] == HUMAN].tolist()
    queries = proteins["sequence"][proteins["used"]].tolist()
    if prefilter:
        if database is None:
            lists = shortlist_proteome(hits, proteome, np.flatnonzero(proteins["used"]).tolist())
        else:
            lists = shortlist_database(queries, read_blocks(database), store, threads)
        lists.save(folder / "shortlists.npz")
        return
    if database is None:
        whole = make_database(proteome, folder)
    elif database.is_file():
        whole = make_database(chain.from_iterable(read_blocks(database)), folder)
    else:
        whole = describe_database(database)
    (folder / "whole.json").write_text(json.dumps([str(whole.prefix), whole.fingerprint]))


def open_database(folder: Path) -> Callable[[int], Candidates | BlastDatabase]:
    """What `prepare_database` left, by a protein's position among those that are used."""
    if (folder / "shortlists.npz").exists():
        return Shortlists.load(folder / "shortlists.npz").__getitem__
    prefix, fingerprint = json.loads((folder / "whole.json").read_text())
    return lambda _: BlastDatabase(Path(prefix), fingerprint)


def read_blocks(database: Path, block_residues: int = BLOCK_RESIDUES) -> Iterator[list[str]]:
    """The database's sequences, a block at a time. A BLAST database is first unpacked to disk."""
    with tempfile.TemporaryDirectory() as folder:
        fasta = database
        if not database.is_file():
            fasta = Path(folder, "all.fa")
            where = ("-db", quoted(database), "-dbtype", "prot")
            run_program("blastdbcmd", *where, "-entry", "all", "-out", fasta, cost=Cost())
        for block in read_proteins(fasta, block_residues, refuse_dna=False):
            yield block.sequences


def describe_database(prefix: Path) -> BlastDatabase:
    """An existing BLAST database, told from others by its title, size and date."""
    where = ("-db", quoted(prefix), "-dbtype", "prot")
    summary = run_program("blastdbcmd", *where, "-info", cost=Cost())
    return BlastDatabase(prefix, digest([summary.partition("Volumes:")[0]]))


def make_database(sequences: Iterable[str], folder: Path) -> BlastDatabase:
    """Build a BLAST database in `folder`. The same sequences give the same fingerprint."""
    folder.mkdir(parents=True, exist_ok=True)
    fasta = folder / "all.fa"
    write_numbered(fasta, sequences)
    options = ("-in", fasta.name, "-dbtype", "prot", "-out", "db")
    run_program("makeblastdb", *options, cost=Cost(), folder=folder)
    with fasta.open() as lines:
        fingerprint = digest(lines)
    fasta.unlink()
    return BlastDatabase(folder / "db", fingerprint)
