"""What a window's widgets show and change: the document, its panes, and the choices made in it."""
