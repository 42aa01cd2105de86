"""From a step to the plain data of one picture."""
