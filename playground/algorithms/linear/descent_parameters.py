"""The parameters and the pseudocode that linear and logistic regression share for gradient descent."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from playground.algorithms.linear.polynomial import MOST_TERMS
from playground.core.parameters import When, choice, flag, integer, number, numbers
from playground.core.pseudocode import Pseudocode
from playground.textbook.linear.polynomial import polynomial_terms
from playground.wording import raised

START = ("coef_init", "intercept_init", "keep_defaults")  # which a change to the shape of θ clears
MODES = {"batch": "full batch", "mini-batch": "mini-batch", "stochastic": "stochastic"}


class Line(Pseudocode):
    START = "start with θ = 0"
    PREDICT = "find each point's error, θ·x − y"
    GRADIENT = "∇L = mean of 2 (θ·x − y) x"
    UPDATE = "θ ← θ − η ∇L"
    REPEAT = "repeat until the gradient is 0"


def descent_lines(parameters: Any, reworded: dict[Line, str], l1: bool, l2: bool) -> tuple[str, ...]:
    texts = dict(zip(Line, Line.texts(reworded), strict=True))
    if any(parameters.coef_init) or any(parameters.intercept_init):
        texts[Line.START] = "start with the given θ"
    if parameters.mode != "batch":
        texts[Line.REPEAT] = f"repeat with the next {'point' if parameters.mode == 'stochastic' else 'batch'}"
    reduction = reduction_of(parameters)
    if reduction.startswith("half"):
        texts[Line.GRADIENT] = texts[Line.GRADIENT].replace("2 (", "(")
    texts[Line.GRADIENT] = texts[Line.GRADIENT].replace("mean", reduction.removeprefix("half-"))
    texts[Line.GRADIENT] += " + penalty" * l2
    texts[Line.UPDATE] += ", but for θ₀" * (not trains_intercept(parameters))
    texts[Line.UPDATE] += ", then shrink towards 0" * l1
    return Line.texts(texts)


def _outputs(parameters: Any, classes: Sequence[str]) -> Sequence[str]:
    """Only a classifier has a link, and two classes share one sigmoid."""
    link = getattr(parameters, "link", None)
    return classes if link == "softmax" or (link and len(classes) > 2) else [""]


def _weight_headings(
    parameters: Any, features: Sequence[str], classes: Sequence[str]
) -> tuple[Sequence[str], list[str]]:
    degree = parameters.degree
    if degree > 1 and math.comb(len(features) + degree, degree) > MOST_TERMS:  # the run says so
        return [], []
    powers = (Counter(term).items() for term in polynomial_terms(len(features), degree) if term)
    terms = [" ".join(raised(features[each], power) for each, power in term) for term in powers]
    return _outputs(parameters, classes), terms


def _intercept_headings(parameters: Any, _: Sequence[str], classes: Sequence[str]) -> tuple[list[str], Sequence[str]]:
    return [""], _outputs(parameters, classes)


def starting_weights(when: When) -> Any:
    return numbers(
        "Initial weights",
        headings=_weight_headings,
        when=when,
        help="One weight for each term except the intercept, one class after another if there are several. If empty, "
        "all are 0. They are in the table's units, so scaling is off at first. "
        "You can also click the loss surface.",
    )


def starting_intercept(when: When) -> Any:
    return numbers(
        "Initial intercept",
        when=when,
        headings=_intercept_headings,
        help="The starting value of θ₀, or one for each class if there are several. If empty, it is 0.",
    )


def keeping_defaults(when: When) -> Any:
    return flag(
        False,
        "Keep automatic scaling",
        when=when,
        slider=False,  # it is forgotten along with the start
        help="Giving initial weights switches off scaling, shuffling and any default penalty, "
        "as in a textbook exercise. This keeps them on, so the weights apply to the scaled inputs.",
    )


def intercept_training(when: When) -> Any:
    advice = "If off, the intercept keeps its initial value. At 0 the model has no intercept."
    return flag(True, "Train the intercept", when={**when, "penalty": ("none",)}, help=advice)


def descent_mode(when: When) -> Any:
    advice = "Stochastic descent updates after each point."
    return choice("batch", "Gradient descent", MODES, when=when, unswept=("stochastic",), help=advice)


def points_per_batch(when: When) -> Any:
    return integer(32, "Batch size", 1, 256, limits=(1, 100_000), log=True, when={**when, "mode": ("mini-batch",)})


def shuffling(when: When) -> Any:
    advice = "If off, the points are used in the table's order."
    return flag(True, "Shuffle each epoch", when={**when, "mode": ("mini-batch", "stochastic")}, help=advice)


def learning_rate(when: When, low: float, high: float, least: float) -> Any:
    advice = "Auto adapts the step size to the curvature of the loss."
    return number(
        None, "η · learning rate", low, high, limits=(least, 1e6), log=True, off="auto", when=when, help=advice
    )


def maximum_epochs(when: When) -> Any:
    return integer(None, "Maximum epochs", 1, 1000, limits=(1, 20_000), log=True, off="auto", when=when)


def has_given_start(parameters: Any) -> bool:
    """An intercept that is held still is given too."""
    typed = parameters.coef_init or parameters.intercept_init or not trains_intercept(parameters)
    return bool(typed) and not parameters.keep_defaults


def trains_intercept(parameters: Any) -> bool:
    return parameters.train_bias or parameters.penalty != "none"


def reduction_of(parameters: Any) -> str:
    return parameters.reduction if parameters.penalty == "none" else "mean"


def is_automatic(parameters: Any) -> bool:
    """Whether it is full-batch descent from 0, left to find its own way to the minimum."""
    chosen = parameters.eta0 or parameters.max_iter or parameters.coef_init or parameters.intercept_init
    return parameters.mode == "batch" and not chosen and trains_intercept(parameters)
