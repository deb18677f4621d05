"""The effect of sequence variants on splice sites."""

from splicewise.variants.run import score_variants, write_variants
from splicewise.variants.sequences import compare_sequences

__all__ = ["compare_sequences", "score_variants", "write_variants"]
