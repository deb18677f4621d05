"""A genome's sequence, contig names, splice motifs and transcripts."""
