"""Frames, runs and lessons as files to hand out. None of it needs a display."""
