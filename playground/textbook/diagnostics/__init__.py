"""What a model's errors are made of."""
