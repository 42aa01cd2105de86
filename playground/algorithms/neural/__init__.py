"""Neural networks. The mathematics is in `network`, and the training loop in `training`."""
