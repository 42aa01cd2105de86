"""The Code view: which lines of an algorithm ran for a step, and what its variables held."""
