"""Short-window models, each a sum of look-up tables."""
