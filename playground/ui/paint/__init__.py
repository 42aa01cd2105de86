"""Frames onto a QPainter. The window, the presenter and every export share this code, and it knows no widget."""
