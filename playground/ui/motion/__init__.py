"""Motion between steps: pure functions from two frames or charts to those in between, and the clock that plays them."""
