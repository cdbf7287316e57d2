"""Measures photos, films and simulated events, and writes the tables of `docs/figures.md`."""
