"""Linear models and gradient descent."""
