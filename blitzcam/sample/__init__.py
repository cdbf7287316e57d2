"""The rendered round that comes with blitzcam, for someone who has no cards at hand. Internal."""

from pathlib import Path

SAMPLE_FOLDER = Path(__file__).parent
SAMPLE_PLAYERS = {"Anna": "green-pump", "Ben": "red-carriage", "Clara": "yellow-pail", "David": "blue-plow"}
