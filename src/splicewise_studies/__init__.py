"""The studies that reproduce the papers, and measure and rebuild the shipped models.

The workflow runs them from a clone. They are no part of what pip installs.
"""
