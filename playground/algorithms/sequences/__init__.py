"""Learners for which order matters: the points of a stroke, the words of a sentence."""
