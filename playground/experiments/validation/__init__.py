"""Holdout, cross-validation and tuning."""
