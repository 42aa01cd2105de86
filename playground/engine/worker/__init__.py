"""The engine in a process of its own, and what the window may ask of it."""
