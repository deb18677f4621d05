"""Tests site models against laboratory measurements. Nothing is fitted to them."""
