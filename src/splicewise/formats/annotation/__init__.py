"""Exons and introns from GTF, GFF3, BED, genePred, STAR's SJ.out.tab and MZEF's output."""

from splicewise.formats.annotation.features import Annotation, Intervals
from splicewise.formats.annotation.lines import Source
from splicewise.formats.annotation.reader import read_annotation, read_features

__all__ = ["Annotation", "Intervals", "Source", "read_annotation", "read_features"]
