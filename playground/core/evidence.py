"""How strongly a classifier speaks for each class: the number that a threshold cuts and a ROC curve ranks by."""

import numpy as np

from playground.core.models import Partition
from playground.textbook.arrays import Array

LARGEST = 1e300  # stands for an infinite score, so that differences stay numbers


def has_probabilities(model: Partition) -> bool:
    """A wrapper has them only if the `model` inside it does."""
    inner = getattr(model, "model", None)
    own = type(model).probabilities is not Partition.probabilities
    return own and (not isinstance(inner, Partition) or has_probabilities(inner))


def leads(scores: Array) -> Array:
    """Each class's score less its best rival's: above 0 where it wins. Classes run along the last axis."""
    scores = scores.clip(-LARGEST, LARGEST)
    if scores.shape[-1] == 2:
        return scores - scores[..., ::-1]
    ranked = np.sort(scores, axis=-1)
    return scores - np.where(scores == ranked[..., -1:], ranked[..., -2:-1], ranked[..., -1:])


def evidence(model: Partition, X: Array) -> Array:
    """Shape (len(X), classes): probabilities, or for a model without any, `leads`."""
    return model.probabilities(X) if has_probabilities(model) else leads(model.scores(X))


def evidence_for_any(model: Partition, each: Array, chosen: Array) -> Array:
    """From the model's `evidence` for each class, that for the classes of a mask taken together."""
    return each[:, chosen].sum(axis=1) if has_probabilities(model) else each[:, chosen].max(axis=1)
