"""The `context` model. Each stage costs more than the last, and sees fewer candidates.

`gate` scores the short window, `scorer` the 300 bases on each side, and `model` lets the
plausible sites of a strand support or contradict each other. `training.context` fits them all.
"""
