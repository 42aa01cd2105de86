"""What the playground writes to disk."""
