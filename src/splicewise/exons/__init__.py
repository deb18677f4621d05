"""Exon boundaries: decision trees that tell real sites from false ones nearby, and a finder."""
