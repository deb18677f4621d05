"""The probability that a protein is a splicing factor, from its sequence alone."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from splicewise.factors.evidence import PROBABILITIES, Columns
from splicewise.factors.models import Predictor, load_predictor
from splicewise.formats.files import PathLike
from splicewise.formats.proteins import UNKNOWN, Proteins, ProteinSource, pack, read_proteins
from splicewise.formats.rows import Fixed, Labels, Part, format_table
from splicewise.formats.spreadsheets import defuse_formula
from splicewise.parallel import ordered_map

if TYPE_CHECKING:
    import pandas as pd

# Nearly no training protein is shorter, so shorter ones are scored but counted.
SHORT = 50
_BATCH_RESIDUES = 1 << 17
_DECIMALS = dict.fromkeys(PROBABILITIES, 5) | {"identity": 2, "coverage": 2, "length": 0}


class Tally(NamedTuple):
    proteins: int
    unscored: int
    short: int
    prevalence: float
    rna_binding: float | None

    def notes(self) -> list[str]:
        """What the user should know beside the table."""
        assumed = f"{100 * self.prevalence:.3g}% of proteins are splicing factors"
        if self.rna_binding is not None:
            assumed += f", and that {100 * self.rna_binding:.3g}% of the others bind RNA"
        lines = [f"The probabilities assume that {assumed}."]
        of_all = f"of {self.proteins:,} proteins"
        if self.unscored:
            lines.append(
                f"{self.unscored:,} {of_all} are NA, as most of their residues are unknown"
            )
        if self.short:
            lines.append(f"{self.short:,} {of_all} have under {SHORT} residues, too few to judge")
        return lines


def predict_factors(
    proteins: ProteinSource,
    model: PathLike = "family",
    prevalence: float | None = None,
    threads: int = 1,
    rna_binding: float | None = None,
) -> "pd.DataFrame":
    """The table of `splicewise factors`, for FASTA, a dictionary or Biopython's records.

    `model` is `family`, `blend`, `sequence`, `esm` or a file. `prevalence` is the share of factors
    expected among such proteins, and `rna_binding` the share of RNA-binding proteins among the
    rest. By default they are those of the human proteome. `attrs` holds both.

    >>> srsf3 = (
    ...     "MHRDSCPLDCKVYVGNLGNNGNKTELERAFGYYGPLRSVWVARNPPGFAFVEFEDPRDAADAVRELDGRTLCGCRVRVELSN"
    ...     "GEKRSRNRGPPPSWGRRPRDDYRRRSPPPRRRSPRRRSFSRSRSRSLSRDRRRERSLSRERNHKPSRSFSRSRSRSRSNERK"
    ... )
    >>> table = predict_factors({"SRSF3": srsf3})
    >>> bool(table["probability"][0] > 10 * table.attrs["prevalence"])
    True
    """
    import pandas as pd

    predictor = load_predictor(model, prevalence, rna_binding)
    parts = [columns for _, columns in _predict_batches(proteins, predictor, threads)]
    table = pd.DataFrame(
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    )
    # Left to pandas, these would be of another type when no protein has a value.
    table = table.astype(
        {name: "string" for name in ("nearest_factor", "regions") if name in table}
    )
    table.attrs = {"prevalence": predictor.prevalence, "rna_binding": predictor.rna_binding}
    return table


def write_predictions(
    proteins: ProteinSource,
    output: BinaryIO,
    model: PathLike = "family",
    prevalence: float | None = None,
    threads: int = 1,
    rna_binding: float | None = None,
) -> Tally:
    """Write the table of `predict_factors` as it is computed, in bounded memory."""
    predictor = load_predictor(model, prevalence, rna_binding)
    count = unscored = short = 0
    for batch, columns in _predict_batches(proteins, predictor, threads):
        if not count:
            output.write("\t".join(columns).encode() + b"\n")
        output.write(format_table([_printed(name, values) for name, values in columns.items()]))
        count += len(batch.names)
        unscored += int(np.isnan(columns["probability"]).sum())
        short += sum(len(sequence) < SHORT for sequence in batch.sequences)
    return Tally(count, unscored, short, predictor.prevalence, predictor.rna_binding)


def _printed(name: str, values: NDArray) -> Part:
    if name in _DECIMALS:
        return Fixed(values, _DECIMALS[name])
    return Labels(np.arange(len(values)), [defuse_formula(text or "NA") for text in values])


def _predict_batches(
    proteins: ProteinSource, predictor: Predictor, threads: int
) -> Iterator[tuple[Proteins, Columns]]:
    """In the order of the input, and with no verdict where most residues are unknown."""

    def predict(batch: Proteins) -> tuple[Proteins, Columns]:
        columns = {"protein": np.array(batch.names, object), **predictor.columns(batch.sequences)}
        residues, bounds = pack(batch.sequences)
        unknown = np.diff(np.searchsorted(np.flatnonzero(residues == UNKNOWN), bounds))
        for name in columns.keys() & {*PROBABILITIES, "regions"}:
            columns[name][2 * unknown > np.diff(bounds)] = None
        return batch, columns

    with threadpool_limits(1, "blas"):  # so that results do not depend on the threads
        yield from ordered_map(predict, read_proteins(proteins, _BATCH_RESIDUES), threads)
