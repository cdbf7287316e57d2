"""Rendered videos of a table, with exact labels, and the evaluation of the video recognisers on them."""
