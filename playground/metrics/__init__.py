"""Scores of classifiers, regressors and clusterings."""
