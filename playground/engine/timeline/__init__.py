"""A scene's run: its training rows, steps and scores."""
