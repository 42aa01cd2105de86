"""The window's end of the worker process."""
