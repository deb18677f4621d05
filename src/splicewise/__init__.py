"""Splice sites, exon boundaries, splicing variants and splicing factors."""
