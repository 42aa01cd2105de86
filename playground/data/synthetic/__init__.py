"""Generated points and tables."""
