"""Runs a scene and turns its steps into frames. Synchronous, with no Qt."""
