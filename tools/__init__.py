"""Benchmarks and other scripts for working on the playground."""
