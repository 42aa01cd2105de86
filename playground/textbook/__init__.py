"""The algorithms themselves: arrays in, named events out. A file imports only numpy, scipy and its neighbours."""
