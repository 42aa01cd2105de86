"""The setting that makes a learner simple or flexible, and a few values of it to try."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.parameters import Spec
from playground.errors import InputError, Offer
from playground.experiments.shared.learner import with_values
from playground.experiments.validation.candidates import axis_title, tunable
from playground.wording import listing, num

# The first of these that a learner has, and heeds, is its complexity.
USUAL = ("n_neighbors", "max_depth", "gamma", "degree", "C", "alpha", "n_estimators", "min_samples_leaf", "max_iter")
SIMPLIFYING = ("n_neighbors", "alpha", "min_samples_leaf", "min_bucket_size")


@dataclass(frozen=True, eq=False)
class Complexities:
    """From simple to flexible, where that is known. A learner without settings has one entry, and no `label`.

    `places` are along a chart's axis: a rising count stands at its own value, and anything else is evenly spaced.
    """

    label: str
    texts: tuple[str, ...]
    members: tuple[Member, ...]
    places: tuple[int, ...]
    axis_title: str = "learner"

    def setting(self, index: int) -> str:
        return f"{self.label} = {self.texts[index]}" if self.label else self.texts[index]


def complexities_of(member: Member, name: str | None, most: int, rows: int) -> Complexities:
    declared = {key: spec for key, spec in tunable(member).items() if spec.applies(member.parameters)}
    if name is not None and name not in declared:
        learner = {"id": member.algorithm.id, **vars(member.parameters)}
        raise InputError(
            f"{member.algorithm.title} has no setting {name!r} in use. It has: {listing(declared) or 'no settings'}.",
            Offer("Choose for me", {"parameters": {"learner": [learner]}}),
        )
    name = name or next((usual for usual in USUAL if usual in declared), None)
    if name is None:
        return Complexities("", (member.algorithm.title,), (member,), (0,))
    spec = declared[name]
    highest = rows // 2 if name in ("n_neighbors", "min_samples_leaf") else np.inf
    values: list[Any] = spec.swept(getattr(member.parameters, name)) or _values(spec, most, highest)
    values = values[::-1] if name in SIMPLIFYING else values
    counted = spec.kind == "integer" and not spec.log and name not in SIMPLIFYING
    return Complexities(
        spec.label.split(" · ")[0] if " · " in spec.label else spec.label.lower(),
        tuple(spec.options[value] if spec.options else num(value) for value in values),
        tuple(with_values(member, {name: value}) for value in values),
        tuple(values if counted else range(len(values))),
        axis_title(spec),
    )


def _values(spec: Spec, most: int, highest: float) -> list[Any]:
    """Over the slider's range. Counts are spaced by ratio, because the step from 1 to 2 matters most."""
    by_ratio = spec.log or (spec.kind == "integer" and spec.low > 0)
    values = (np.geomspace if by_ratio else np.linspace)(spec.low, max(min(spec.high, highest), spec.low), most)
    if spec.kind == "integer":
        return sorted({round(value) for value in values.tolist()})
    return sorted({float(f"{value:.2g}") for value in values})
