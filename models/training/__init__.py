"""Training and export of the nets. The only part of the project that imports torch."""
