"""Learns exonic enhancers and silencers from Liao, Sudarshan and Regev's (2023) random exons."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import Ridge

from splicewise.formats.dna import encode
from splicewise.formats.files import PathLike
from splicewise.sites.models.deep.words import UNKNOWN, WORD, Text

FEWEST_READS = 60
HELD_OUT = 0.1
# The weight of a hexamer is the sum of those of the words in it, so that rare ones borrow strength.
SHARES = {2: 1.0, 3: 1.0, 4: 0.7, 5: 0.45, 6: 0.25}
PENALTY = 12.0


class Enhancers(NamedTuple):
    table: NDArray[np.float32]  # what each hexamer adds to an exon's log odds of inclusion
    correlation: float  # with the measured log odds, in exons that were held out


def fit_enhancers(path: PathLike, seed: int) -> Enhancers:
    assay = pd.read_csv(path)
    assay = assay[assay["num_exon_inclusion"] + assay["num_exon_skipping"] >= FEWEST_READS]
    odds = np.log((assay["num_exon_inclusion"] + 1) / (assay["num_exon_skipping"] + 1)).to_numpy()
    words = Text.of(encode("N".join(assay["exon"]) + "N")).words[:-1].reshape(len(assay), -1)
    exon, place = np.nonzero(words < UNKNOWN)
    counts = csr_array((np.ones(len(exon)), (exon, words[exon, place])), (len(assay), UNKNOWN))
    basis = hstack([share * _contents(length) for length, share in SHARES.items()]).tocsr()
    held = np.random.default_rng(seed).random(len(odds)) < HELD_OUT
    fit = Ridge(PENALTY, tol=1e-5).fit((counts @ basis)[~held], odds[~held])
    table = basis @ fit.coef_
    correlation = np.corrcoef(counts[held] @ table, odds[held])[0, 1]
    return Enhancers((table - table.mean()).astype(np.float32), float(correlation))


def _contents(length: int) -> csr_array:
    """For each hexamer, the share of its words of this length that are each such word."""
    starts = WORD - length + 1
    parts = np.arange(UNKNOWN)[:, None] >> 2 * np.arange(starts) & 4**length - 1
    rows = np.repeat(np.arange(UNKNOWN), starts)
    return csr_array((np.full(parts.size, 1 / starts), (rows, parts.ravel())), (UNKNOWN, 4**length))
