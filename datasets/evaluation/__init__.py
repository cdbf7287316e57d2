"""Measures recognition on rendered and real pictures: `python -m blitzcam.datasets.evaluation`."""
