"""Measures the service against its targets: `python -m blitzcam.service.benchmark`."""
