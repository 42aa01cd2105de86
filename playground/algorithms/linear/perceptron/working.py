"""The tables of a perceptron by hand."""

import numpy as np

from playground.algorithms.linear.perceptron.model import State
from playground.core.charts import Table
from playground.printing.exact import exact
from playground.textbook.arrays import Array
from playground.textbook.linear.perceptron import Summed
from playground.wording import listing

LONGEST_VECTOR = 7
HEADER = ("point", "x", "y", "θ·x", "mistake")


def written(values: Array) -> str:
    return f"({listing(map(exact, values), LONGEST_VECTOR)})"


def point_cells(state: State, i: int, score: float, mistake: bool) -> tuple[str, ...]:
    x, y = np.append(1, state.data.X[i]), state.parameters.label(state.problem.y[i] > 0)
    return state.data.label(i), written(x), exact(y), exact(score), "yes" if mistake else "no"


def epoch_tables(state: State, up_to: int | None, epoch: int, corrected: bool = True) -> list[Table]:
    """As far as the point `up_to`, or all of it. The last visit's mistake may not be `corrected` yet."""
    visited = [visit.scored.i for visit in state.visits]
    visits = state.visits if up_to is None else state.visits[: visited.index(up_to) + 1]
    start, *afterwards = [*(written(visit.theta) for visit in visits), written(state.theta) if corrected else ""]
    rows = [(*point_cells(state, *visit.scored), after) for visit, after in zip(visits, afterwards, strict=True)]
    title = f"{state.problem.heading}Epoch {epoch}"
    return [Table(title, (*HEADER, "θ after"), [("start", "", "", "", "", start), *rows], [len(rows)])]


def score_tables(state: State) -> list[Table]:
    scores = state.scores
    wrong = state.parameters.is_mistake(state.problem.y, scores)
    rows = [point_cells(state, i, scores[i], wrong[i]) for i in range(len(scores))]
    return [Table(f"Scores with θ = {written(state.theta)}", HEADER, rows, np.flatnonzero(wrong).tolist())]


def correction_tables(state: State, summed: Summed) -> list[Table]:
    data, y, mistakes = state.data, state.problem.y, np.flatnonzero(summed.wrong).tolist()
    rows = [(data.label(i), written(y[i] * np.append(1, data.X[i]) + 0.0)) for i in mistakes]
    rows.append(("sum", written(summed.total)))
    return [*score_tables(state), Table("Corrections", ("mistake", "±x"), rows, [len(mistakes)])]
