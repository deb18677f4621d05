"""Check the splice sites, introns and transcripts of an annotation, junction file or alignment."""

from splicewise.exons.check.api import check_boundaries, check_introns, check_transcripts

__all__ = ["check_boundaries", "check_introns", "check_transcripts"]
