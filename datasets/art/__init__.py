"""What is printed on cards, and what else lies on a table."""
