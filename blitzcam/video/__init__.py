"""From a video to scored rounds. Internal."""
