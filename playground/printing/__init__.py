"""Numbers and working, rounded so that what is printed stays true."""
