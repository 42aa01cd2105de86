"""Tables, and where they come from: generators, bundled datasets, files and arrays."""
