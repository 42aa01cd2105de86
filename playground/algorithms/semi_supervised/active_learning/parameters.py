"""The settings of active learning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playground.core.parameters import changes, choice, integer, learners

STRATEGIES = {
    "least-confidence": "least confidence",
    "margin": "smallest margin",
    "entropy": "highest entropy",
    "committee": "query by committee",
    "random": "random sampling",
}


@dataclass(frozen=True)
class Parameters:
    strategy: str = choice(
        "margin",
        "Query strategy",
        STRATEGIES,
        help="How the next point to label is chosen. "
        "With two classes, the first three strategies choose the same points.",
    )
    n_estimators: int = integer(
        5,
        "Committee size",
        2,
        15,
        limits=(2, 50),
        when={"strategy": ("committee",)},
        help="Each member is trained on its own random sample of each class's labelled points.",
    )
    oracle: str = choice(
        "hidden",
        "Oracle",
        {"hidden": "hidden labels", "user": "you"},
        help="Who gives the labels. "
        "If it is you, the run waits until you pick a class, press its number or click one of its points.",
    )
    n_queries: int = integer(12, "Queries", 1, 100, limits=(1, 500))
    n_random_runs: int = integer(
        3,
        "Random baselines",
        0,
        20,
        limits=(0, 100),
        help="How many runs with random queries to compare with. The dashed curve is their mean accuracy.",
    )
    estimator: tuple[Mapping[str, Any], ...] = learners(
        [{"id": "logistic-regression", "C": 100}], "Base learner", several=False
    )
    answers: tuple[tuple[float, ...], ...] = changes(
        "Answers",
        when={"oracle": ("user",)},
        help="Each row gives the number of a query, the id of the row asked about, and its class.",
    )
