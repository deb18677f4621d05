"""Splice sites: their models, scoring and scanning."""
