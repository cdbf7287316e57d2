"""Seeded pictures of tables, with exact labels."""
