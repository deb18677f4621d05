"""The shipped models, and downloads by name."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("models")
