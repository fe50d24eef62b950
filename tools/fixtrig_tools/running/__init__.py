"""Running and timing the user's own program on a board."""
