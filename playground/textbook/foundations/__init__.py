"""The mathematics that the rest of the course stands on: vectors and probability."""
