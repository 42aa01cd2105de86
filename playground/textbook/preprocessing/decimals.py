"""Results that are the short decimals that they would be by hand."""

from typing import Any

import numpy as np

from playground.textbook.ties import magnitude, zeroed


def as_by_hand(results: Any, values: Any) -> Any:
    """Each result, made exactly the one of `values` or short decimal it ties with."""
    distinct, scale = np.unique(values), magnitude(values)
    decimals = 11 - int(np.log10(scale or 1))
    rounded = [round(each, decimals) for each in np.ravel(results).tolist()]
    short = np.reshape(rounded, np.shape(results)) + 0.0
    place = np.searchsorted(distinct, results)
    below = distinct.take(place - 1, mode="clip")
    above = distinct.take(place, mode="clip")
    for nearby in (short, below, above):
        results = np.where(zeroed(results - nearby, scale), results, nearby)
    return results
