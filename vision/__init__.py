"""From a picture to cards and piles. Internal."""
