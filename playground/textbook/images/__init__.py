"""Networks that learn from small images."""
