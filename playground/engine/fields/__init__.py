"""What a model says across the canvas."""
