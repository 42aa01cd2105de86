"""The algorithms themselves: arrays in, named events out.

A file imports only numpy, scipy, the standard library and names from other files here.
"""
