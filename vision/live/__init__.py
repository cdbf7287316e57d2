"""Follows the cards through video."""
