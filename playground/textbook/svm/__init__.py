"""Kernels and support vector machines."""
