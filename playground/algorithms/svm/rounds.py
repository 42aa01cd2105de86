"""What the narrators of the four SVMs that are trained by cutting planes have in common."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from playground.core.algorithm import Algorithm, Data, Task
from playground.core.marks import Rings
from playground.core.models import Model
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Teller
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.svm.cutting_planes import Finished, Fitted, Rounds
from playground.wording import count, tex

ROUND = 1
MOST_BOLD_RINGS = 40
NO_SLACK = 1e-6  # a point this close to its margin is on it
M = TypeVar("M", bound=Model, covariant=True)

METRICS = {"objective": "objective", "floor": "lower bound"}
svm_entry = partial(
    Algorithm,
    task=Task.CLASSIFY,
    grains=("half-round", "round"),
    setup_stops=1,
    opening_grain=ROUND,
    metrics=METRICS,
    plotted_only=tuple(METRICS),
    grain_labels={"half-round": "step"},
)


def cost(default: float) -> Any:
    advice = "A low C gives a wide margin with many violations. A high C gives a narrow margin with few."
    return number(default, "C · slack penalty", 0.001, 1000, limits=(1e-9, 1e9), log=True, help=advice)


def max_iterations() -> Any:
    return integer(500, "Maximum iterations", 1, 2000, limits=(1, 5000), log=True)


@dataclass(frozen=True, eq=False)
class Round(Generic[M]):
    """Only the best of all, which is told at the end, has an `outcome`."""

    data: Data
    C: float
    fit: Fitted
    model: M
    outcome: str = ""

    @property
    def slack(self) -> float:
        return self.fit.cut.slack(self.fit.w)

    @property
    def metrics(self) -> dict[str, float]:
        return {"objective": self.fit.objective, "floor": self.fit.floor}


def narrate_rounds(
    data: Data,
    parameters: Any,
    events: Rounds,
    model_of: Callable[[Array], M],
    lines: type[Pseudocode],
    tellers: Sequence[Callable[..., Teller]],
    shown: Callable[[Round[M]], Model | None] = lambda state: state.model if state.fit.rounds else None,
) -> Generator[Step, None, Round[M]]:
    """The `tellers` are those of the first three `lines`. Returns the best round, which is still to be told."""
    start, violators, refit, *_ = lines
    tell_start, tell_violators, tell_refit = tellers
    before = None
    while not isinstance(event := next(events), Finished):
        state = Round(data, parameters.C, event, model_of(event.w))
        told, line = (tell_refit(before, state), refit) if before else (tell_start(state), start)
        yield Step(told, line, shown(state), state.metrics, ROUND)
        if not event.last:
            yield Step(tell_violators(state), violators, shown(state), state.metrics)
        before = state
    limit = "out of rounds" if event.best.rounds == parameters.max_iter else "out of digits"
    return Round(data, parameters.C, event.best, model_of(event.best.w), "converged" if event.converged else limit)


def violator_rings(rows: Array) -> Rings:
    """Thin where they are many, or they would hide the points."""
    return Rings(rows, label="margin violator", role="alert" if len(rows) <= MOST_BOLD_RINGS else "faint")


def objective_lines(state: Round[Model]) -> list[str]:
    terms = state.fit.w @ state.fit.w / 2, state.C, state.slack
    length, C, slack = operands(state.fit.objective, lambda length, C, slack: length + C * slack, *terms)
    return [
        r"\text{objective} = \|w\|^2 / 2 + C\,\Sigma\xi",
        rf"= {tex(length)} + {tex(C)} \cdot {tex(slack)} = {tex(state.fit.objective)}",
        rf"\text{{lower bound}} = {tex(state.fit.floor)}",
    ]


def violators_words(violators: int, of: int) -> str:
    if not violators:
        return "No point violates a margin now."
    return f"{violators:,} of the {of:,} points {'violates' if violators == 1 else 'violate'} a margin now."


def end_words(state: Round[Model], result: str) -> str:
    rounds = count(state.fit.rounds, "round")
    if state.outcome == "converged" and not state.fit.w.any():
        return f"After {rounds} the optimum turns out to be w = 0: no direction is worth its cost, so all points tie."
    if state.outcome == "converged":
        return f"The optimum, after {rounds}: the widest margin for the least slack. {result}"
    advice = "Allow more rounds, lower C" if state.outcome == "out of rounds" else "Rounding errors stop it. Lower C"
    return f"This is the best of {rounds}, but not proven the optimum. {advice} or switch on scaling."
