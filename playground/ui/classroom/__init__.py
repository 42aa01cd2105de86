"""Giving a class: presenting, questions and lessons."""
