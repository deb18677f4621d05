"""Which proteins are splicing factors: homology, PSSMs, features and classifiers."""
