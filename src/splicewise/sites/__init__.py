"""Splice sites: windows, models, scanning and variants."""
