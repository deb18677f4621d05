"""The genome study: trains the shipped models, and tests them on a whole chromosome."""
