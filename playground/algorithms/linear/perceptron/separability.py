"""Whether any line separates two classes. y is ±1."""

import numpy as np
import scipy

from playground.textbook.arrays import Array

TOUCHING = 1e-9  # in standard deviations


def separable(X: Array, y: Array) -> bool:
    """The perceptron cannot tell, but by Gordan's theorem a line exists unless some average of the y x is 0."""
    standard = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    terms = np.vstack([np.ones(len(X)), y, y * standard.T])  # the first row makes the weights add up to 1
    _, miss = scipy.optimize.nnls(terms, np.eye(1, len(terms))[0], maxiter=100 * sum(terms.shape))
    return bool(miss > TOUCHING)


def separable_with_bias(X: Array, y: Array, bias: float) -> bool:
    """A bias only fixes the origin's side. With none, the line also parts the points' mirror images."""
    if bias:
        return separable(np.vstack([X, 0 * X[0]]), np.append(y, np.sign(bias)))
    return separable(np.vstack([X, -X]), np.append(y, -y))
