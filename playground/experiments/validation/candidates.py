"""Which of a learner's parameters to tune, and which values to try. Both are read from its declaration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.core.parameters import Spec, specs
from playground.errors import InputError, Offer
from playground.wording import Rounded, listing, num

# The parameters that usually decide how closely a model can follow its points, the most telling first.
USUAL = ("n_neighbors", "max_depth", "gamma", "C", "var_smoothing", "alpha", "degree", "min_samples_leaf")
MOST_TYPED = 50


@dataclass(frozen=True)
class Axis:
    """A parameter and the values to try."""

    name: str
    spec: Spec
    values: tuple[Any, ...]

    @property
    def label(self) -> str:
        """Its symbol, if it has one."""
        symbol, has_symbol, _ = self.spec.label.partition(" · ")
        return symbol if has_symbol else axis_title(self.spec)

    @property
    def ticks(self) -> list[str]:
        return [self.spec.options[value] if self.spec.options else num(Rounded(value)) for value in self.values]


def axis_title(spec: Spec) -> str:
    """In words, and then its symbol if it has one."""
    symbol, _, words = spec.label.partition(" · ")
    return f"{words}, {symbol}" if words else symbol if symbol[1:2] == "²" else symbol[0].lower() + symbol[1:]


def tunable(member: Member) -> dict[str, Spec]:
    declared = specs(member.parameters).items()
    return {name: spec for name, spec in declared if spec.kind in ("number", "integer", "choice")}


def most_telling(member: Member, data: Data, taken: str | None) -> str | None:
    """Among those that have an effect as the learner is set; numbers before choices."""
    useful = {name: spec for name, spec in tunable(member).items() if spec.slider and spec.applies(member.parameters)}
    useful.pop(taken or "", None)
    if all(feature.categorical for feature in data.features):
        useful.pop("var_smoothing", None)  # categories have no variances
    ranked = sorted(useful, key=lambda name: (USUAL.index(name) if name in USUAL else 99, bool(useful[name].options)))
    return ranked[0] if ranked else None


def spaced_values(name: str, spec: Spec, most: int, rows: int, chosen: Any = None) -> tuple[Any, ...]:
    """Up to `most` round values over the range of its slider, for models of `rows` points."""
    if spec.options:
        return tuple(spec.swept(chosen))
    high = max(min(spec.high, rows), spec.low) if name == "n_neighbors" else spec.high
    if spec.log:
        return _round_values(spec, high, most)
    if spec.kind == "number":
        return tuple(float(f"{value:.2g}") for value in np.linspace(spec.low, high, min(most, 11)))
    return tuple(range(int(spec.low), int(high) + 1, int(np.ceil((high - spec.low + 1) / most))))


def _round_values(spec: Spec, high: float, most: int) -> tuple[Any, ...]:
    """The finest of the usual ladders, such as 1, 3, 10, 30, that has few enough rungs."""
    powers = range(int(np.floor(np.log10(spec.low))), int(np.log10(high)) + 1)
    for digits in ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ladder = [
            value for power in powers for digit in digits if spec.low <= (value := float(f"{digit}e{power}")) <= high
        ]
        if len(ladder) <= most:
            break
    ladder = ladder[:: int(np.ceil(len(ladder) / most))] if ladder else [spec.low]
    return tuple(map(int if spec.kind == "integer" else float, ladder))


def axis(member: Member, name: str, typed: Sequence[float], most: int, rows: int, reset: Offer) -> Axis:
    """`reset` is offered when the name or the typed values do not suit this learner."""
    known, title = tunable(member), member.algorithm.title
    if name not in known:
        others = f"It has {listing(known, 8)}." if known else "It has none."
        raise InputError(f"{title} has no parameter {name[:40]!r} to tune. {others}", reset)
    spec = known[name]
    if not typed:
        return Axis(name, spec, spaced_values(name, spec, most, rows, getattr(member.parameters, name)))
    if spec.options:
        raise InputError(f"“{spec.label}” is a choice, so its options are tried. Clear the typed values.", reset)
    if len(typed) > MOST_TYPED:
        raise InputError(f"That is {len(typed):,} values to try, and the limit is {MOST_TYPED}. Type fewer.", reset)
    try:
        return Axis(name, spec, tuple(sorted({spec.parse(f"Each value of “{spec.label}”", value) for value in typed})))
    except InputError as refusal:
        raise InputError(str(refusal), reset) from None


def check_effect(member: Member, axes: Sequence[Axis], reset: Offer) -> None:
    """Trying values that the learner ignores would give a flat curve, and the wrong conclusion."""
    tried, declared = {each.name: each.values for each in axes}, specs(member.parameters)
    for each in axes:
        for other, wanted in each.spec.when.items():
            if not set(wanted) & set(tried.get(other, [getattr(member.parameters, other)])):
                words = " or ".join(declared[other].options.get(value, "on" if value else "off") for value in wanted)
                raise InputError(
                    f"“{each.spec.label}” has no effect unless “{declared[other].label}” is {words}.", reset
                )
