"""The shipped nets, and the code that trains them. Internal."""
