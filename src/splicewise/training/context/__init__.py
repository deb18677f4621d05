"""Training the `context` model. `fit` runs the stages in order."""
