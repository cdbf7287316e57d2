"""Measures of the service that need rendered pictures, or a long history of games."""
