"""The splicing-factor study: protein sets, homology, PSSMs and validated classifiers."""
