"""Files in and out, and downloads."""
