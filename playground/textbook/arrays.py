"""In the docstrings, n counts points, d features, and k classes or clusters."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
