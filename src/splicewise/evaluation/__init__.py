"""Measuring classifiers: folds, curves and thresholds.

Every function takes `labels` (true for a positive) before `scores` (higher is more positive).
"""
