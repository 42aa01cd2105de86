"""The canvas widget and its tools."""
