"""Classifiers that have few labels and many unlabelled points."""
