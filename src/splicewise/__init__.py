"""Splice sites, exon boundaries, splicing variants and splicing factors.

The functions load on first use, so that a command pays only for what it needs and the workflow
can read this package with nothing but Snakemake installed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from splicewise.errors import DataError, SplicewiseError, UsageError

if TYPE_CHECKING:
    from splicewise.exons.check import check_boundaries as check_boundaries
    from splicewise.exons.check import check_introns as check_introns
    from splicewise.exons.check import check_transcripts as check_transcripts
    from splicewise.exons.predict import find_exons as find_exons
    from splicewise.factors.predict import predict_factors as predict_factors
    from splicewise.genome.sequence import Genome as Genome
    from splicewise.sites.models.registry import load_model as load_model
    from splicewise.sites.scan import scan as scan
    from splicewise.sites.score import score_windows as score_windows
    from splicewise.training.fitting import MaximumEntropy as MaximumEntropy
    from splicewise.training.train import train as train
    from splicewise.variants.run import score_variants as score_variants
    from splicewise.variants.run import write_variants as write_variants
    from splicewise.variants.sequences import compare_sequences as compare_sequences
    from splicewise.variants.shortlist import plot_variants as plot_variants

_HOMES = {
    "Genome": "genome.sequence",
    "MaximumEntropy": "training.fitting",
    "check_boundaries": "exons.check",
    "check_introns": "exons.check",
    "check_transcripts": "exons.check",
    "compare_sequences": "variants.sequences",
    "find_exons": "exons.predict",
    "load_model": "sites.models.registry",
    "plot_variants": "variants.shortlist",
    "predict_factors": "factors.predict",
    "scan": "sites.scan",
    "score_variants": "variants.run",
    "score_windows": "sites.score",
    "train": "training.train",
    "write_variants": "variants.run",
}
__all__ = ["DataError", "SplicewiseError", "UsageError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'splicewise' has no attribute '{name}'")
    return getattr(import_module(f"splicewise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
