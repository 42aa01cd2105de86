"""Labelling sequences."""
