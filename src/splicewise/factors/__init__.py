"""Which proteins are splicing factors: features and the fitted classifiers."""
