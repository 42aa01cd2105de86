"""Algorithms that describe each point by fewer numbers."""
