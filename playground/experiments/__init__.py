"""Steppers that run other algorithms, to judge them. One experiment a file."""
