"""What the learners from few labels share."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import fit_classifier, subset
from playground.core.algorithm import Data
from playground.core.evidence import has_probabilities
from playground.core.models import Partition
from playground.data.dataset import UNLABELLED, Array
from playground.errors import InputError, Offer
from playground.textbook.semi_supervised.learners import Fit

FAMILY = "Few labels"
ROW_LIMIT = 20_000  # the member is trained again and again
LABELS_A_CLASS = 3  # about as many as are left by the offer to hide most


def check_unlabelled(data: Data, title: str) -> None:
    if (data.y == UNLABELLED).any():
        return
    size, classes = len(np.unique(data.rows)), len(np.unique(data.y))
    if size == classes:
        raise InputError(f"{title} needs unlabelled points too. Pick the grey class and add some.")
    share = round(float(np.clip(1 - LABELS_A_CLASS * classes / size, 0.6, 0.99)), 2)
    raise InputError(
        f"{title} needs unlabelled points. Hide most of the labels, or pick the grey class and add points.",
        Offer("Hide most labels", {"hidden_share": share}),
    )


def check_probabilistic(member: Member, model: Partition, parameters: Any, remedy: str = "") -> None:
    """A classifier without probabilities would pass for being certain of everything."""
    if not has_probabilities(model):
        usual = type(parameters)().estimator
        raise InputError(
            f"{member.algorithm.title} gives no probabilities, so it cannot say how confident it is. "
            f"Choose another learner{remedy}.",
            setting(f"Use {Member.of(usual[0]).algorithm.title.lower()}", parameters, estimator=usual),
        )


def setting(label: str, parameters: Any, **changed: Any) -> Offer:
    """An offer to change some parameters and keep the rest."""
    return Offer(label, {"parameters": vars(parameters) | changed})


def fitter(member: Member, data: Data, rng: np.random.Generator) -> Fit:
    """The member never sees the hidden labels."""
    return lambda rows, labels: fit_classifier(member, replace(subset(data, rows), y=labels, oracle=None), rng)


def hidden_labels(data: Data) -> Array:
    """UNLABELLED for a point whose label was given, or that never had one."""
    return np.full(len(data.y), UNLABELLED) if data.oracle is None else data.oracle


def originals(data: Data) -> Array:
    """For each point, the first from the same row of the table: itself, unless it is a jittered copy."""
    _, first, which = np.unique(data.rows, return_index=True, return_inverse=True)
    return first[which]


def hidden_accuracy(data: Data, model: Partition) -> float | None:
    """On all the points whose labels were hidden at the start, so that every step sits the same exam."""
    truth = hidden_labels(data)
    rows = np.unique(originals(data)[truth != UNLABELLED])
    return float((model.predict(data.X[rows]) == truth[rows]).mean()) if len(rows) else None
