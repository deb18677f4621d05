"""Measuring classifiers: folds, curves, thresholds, uncertainty and comparison with a paper.

Every function takes `labels` (true for a positive) before `scores` (higher is more positive).
"""
