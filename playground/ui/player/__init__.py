"""One scene's timeline in the window."""
