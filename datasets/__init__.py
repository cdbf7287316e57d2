"""Card drawings, the scene renderer, labels and evaluation. Internal."""
