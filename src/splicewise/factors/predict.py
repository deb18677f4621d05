"""The probability that a protein is a splicing factor, from its sequence alone."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from splicewise.errors import DataError, UsageError
from splicewise.factors.classifier import Classifier, load_classifier, probabilities
from splicewise.factors.descriptors import DESCRIPTORS, describe
from splicewise.factors.esm import Embedder
from splicewise.formats.files import PathLike
from splicewise.formats.proteins import UNKNOWN, Proteins, ProteinSource, pack, read_proteins
from splicewise.formats.rows import Fixed, Labels, format_table
from splicewise.formats.spreadsheets import defuse_formula
from splicewise.parallel import ordered_map

if TYPE_CHECKING:
    import pandas as pd

# Nearly no training protein is shorter, so shorter ones are scored but counted.
SHORT = 50


class Predictions(NamedTuple):
    """Part of the input, with NaN for each protein whose residues are mostly unknown."""

    proteins: Proteins
    probabilities: NDArray[np.float64]
    prevalence: float


class Tally(NamedTuple):
    proteins: int
    unscored: int
    short: int
    prevalence: float

    def notes(self) -> list[str]:
        """What the user should know beside the table."""
        percent, of_all = f"{100 * self.prevalence:.3g}%", f"of {self.proteins:,} proteins"
        lines = [f"The probabilities assume that {percent} of proteins are splicing factors."]
        if self.unscored:
            lines.append(
                f"{self.unscored:,} {of_all} are NA, as most of their residues are unknown"
            )
        if self.short:
            lines.append(f"{self.short:,} {of_all} have under {SHORT} residues, too few to judge")
        return lines


def predict_factors(
    proteins: ProteinSource,
    model: PathLike = "sequence",
    prevalence: float | None = None,
    threads: int = 1,
) -> "pd.DataFrame":
    """The columns `protein` and `probability`, for a FASTA file, its bytes or a dictionary.

    `model` is `sequence`, `esm` or a file. `prevalence` is the share of factors expected among
    such proteins; by default it is that of the human proteome. `attrs["prevalence"]` holds it.

    >>> srsf3 = (
    ...     "MHRDSCPLDCKVYVGNLGNNGNKTELERAFGYYGPLRSVWVARNPPGFAFVEFEDPRDAADAVRELDGRTLCGCRVRVELSN"
    ...     "GEKRSRNRGPPPSWGRRPRDDYRRRSPPPRRRSPRRRSFSRSRSRSLSRDRRRERSLSRERNHKPSRSFSRSRSRSRSNERK"
    ... )
    >>> table = predict_factors({"SRSF3": srsf3})
    >>> bool(table["probability"][0] > 10 * table.attrs["prevalence"])
    True
    """
    import pandas as pd

    parts = list(predict_batches(proteins, model, prevalence, threads))
    table = pd.DataFrame(
        {
            "protein": [name for part in parts for name in part.proteins.names],
            "probability": np.concatenate([part.probabilities for part in parts]),
        }
    )
    table.attrs["prevalence"] = parts[0].prevalence
    return table


def write_predictions(
    proteins: ProteinSource,
    output: BinaryIO,
    model: PathLike = "sequence",
    prevalence: float | None = None,
    threads: int = 1,
) -> Tally:
    """Write the table of `predict_factors` as it is computed, in bounded memory."""
    count = unscored = short = 0
    for part in predict_batches(proteins, model, prevalence, threads):
        (names, sequences), values, assumed = part
        if not count:
            output.write(b"protein\tprobability\n")
        shown = Labels(np.arange(len(names)), list(map(defuse_formula, names)))
        output.write(format_table([shown, Fixed(values, 5)]))
        count += len(names)
        unscored += int(np.isnan(values).sum())
        short += sum(len(sequence) < SHORT for sequence in sequences)
    return Tally(count, unscored, short, assumed)


def predict_batches(
    proteins: ProteinSource, model: PathLike, prevalence: float | None, threads: int
) -> Iterator[Predictions]:
    """Predictions in the order of the input."""
    if prevalence is not None and not 0 < prevalence < 1:
        raise UsageError(f"the prevalence is {prevalence}; expected a fraction such as 0.02 for 2%")
    classifier = load_classifier(model)
    about = classifier.metadata
    assumed = prevalence or about["prevalence"]
    features = _feature_maker(classifier)

    def predict(batch: Proteins) -> Predictions:
        scores = classifier.scores(features(batch.sequences))
        values = probabilities(scores, about["slope"], about["offset"], assumed)
        residues, bounds = pack(batch.sequences)
        unknown = np.diff(np.searchsorted(np.flatnonzero(residues == UNKNOWN), bounds))
        values[2 * unknown > np.diff(bounds)] = np.nan
        return Predictions(batch, values, assumed)

    with threadpool_limits(1, "blas"):  # so that results do not depend on the threads
        yield from ordered_map(predict, read_proteins(proteins), threads)


def _feature_maker(classifier: Classifier) -> Callable[[Sequence[str]], NDArray]:
    features = classifier.metadata["features"]
    if features == "esm":
        return Embedder(classifier.metadata["esm_model"]).embed
    if features != DESCRIPTORS:
        raise DataError(f"the model uses the features {features}; upgrade Splicewise to run it")
    return describe
