"""Things that are bought, or occur, together."""
