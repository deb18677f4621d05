"""Trains the `deep` model with PyTorch."""
