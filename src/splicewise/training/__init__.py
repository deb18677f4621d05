"""Training site models: labelled examples, splits, fitting and calibration."""
