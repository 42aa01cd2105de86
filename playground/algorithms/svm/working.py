"""The tables of a kernel machine by hand. Its points are measured from the origin, as books measure them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.shared.decimals import by_column, precise
from playground.algorithms.svm.machines import State
from playground.core.charts import Table
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.svm.on_margin import is_optimal, solve_on_margin
from playground.wording import subscript

MOST_COLUMNS = 10
MOST_FEATURES = 6


def gram_matrix(state: State) -> Array:
    X, kernel = state.data.X, state.machine.kernel
    if kernel.name == "rbf":
        return kernel(kernel.centred(X), kernel.centred(X))
    K = kernel(X, X)
    return ties.zeroed(K, np.outer(*[np.sqrt(K.diagonal())] * 2))


def alpha_y_of(state: State) -> Array:
    return state.machine.alpha * state.problem.y + 0.0


def by_point(state: State, title: str, columns: dict[str, Array], focus: Sequence[int] = ()) -> Table:
    rows = [(state.data.label(i), *row) for i, row in enumerate(by_column(np.column_stack([*columns.values()])))]
    return Table(state.problem.heading + title, ("point", *columns), rows, focus)


def gram_tables(state: State) -> list[Table]:
    K, labels = gram_matrix(state), [state.data.label(i) for i in range(len(state.data.X))]
    title = "Gram matrix K" + f", its first {MOST_COLUMNS} columns" * (len(K) > MOST_COLUMNS)
    rows = [(label, *map(precise, row[:MOST_COLUMNS])) for label, row in zip(labels, K, strict=True)]
    return [Table(title, ("K", *labels[:MOST_COLUMNS]), rows)]


def alpha_tables(state: State, focus: Sequence[int] = (), title: str = "Weights and scores") -> list[Table]:
    y, scores = state.problem.y, state.scores
    return [by_point(state, title, {"y": y, "α": state.machine.alpha, "f(x)": scores, "y f(x)": y * scores}, focus)]


def count_tables(state: State, i: int) -> list[Table]:
    return [by_point(state, "Mistakes so far", {"y": state.problem.y, "α": state.machine.alpha}, [i])]


def vote_tables(state: State, i: int, score: float) -> list[Table]:
    similarities, name = gram_matrix(state)[i], state.data.label(i)
    columns = {"α": state.machine.alpha, "y": state.problem.y, f"K(x, {name})": similarities}
    table = by_point(state, f"The score of {state.data.name(i)}", columns | {"α y K": alpha_y_of(state) * similarities})
    rows = [*(table.rows[voter] for voter in state.machine.support), ("f = sum", "", "", "", precise(score))]
    return [replace(table, rows=rows, focus=[len(rows) - 1])]


def error_tables(state: State, pair: Sequence[int]) -> list[Table]:
    y, scores = state.problem.y, state.scores
    columns = {"y": y, "α": state.machine.alpha, "f(x)": scores, "E = f(x) − y": ties.zeroed(scores - y, ties.SUMMED)}
    return [by_point(state, "Errors", columns, pair)]


def machine_tables(state: State, focus: Sequence[int] = (), title: str = "Weights and scores") -> list[Table]:
    """α, and the w, b and margin that follow from it."""
    machine, alpha_y = state.machine, alpha_y_of(state)
    tables, results = alpha_tables(state, focus, title), {"b": machine.intercept()}
    if machine.kernel.name == "linear":
        w, shown = machine.normal(), range(min(machine.X.shape[1], MOST_FEATURES))
        terms = {subscript("α y x", j + 1): alpha_y * machine.X[:, j] for j in shown}
        table = by_point(state, "w = Σ α y x", {"α y": alpha_y} | terms)
        rows = [*(table.rows[i] for i in machine.support), ("w = sum", "", *map(precise, w[shown]))]
        tables.append(replace(table, rows=rows, focus=[len(rows) - 1]))
        squared = float(w @ w)
    else:
        squared = float(alpha_y @ gram_matrix(state) @ alpha_y)
    if squared > 0:
        results |= {"‖w‖²": squared, "‖w‖": squared**0.5, "margin 2/‖w‖": 2 / squared**0.5}
    rows = [(name, precise(value)) for name, value in results.items()]
    return [*tables, Table(f"{state.problem.heading}Bias and margin", ("quantity", "value"), rows)]


def solution_tables(state: State, C: float) -> list[Table]:
    """SMO stops within a tolerance. Where its support vectors are the right ones, they give the optimum exactly."""
    machine, y = state.machine, state.problem.y
    K = machine.kernel(*[machine.kernel.centred(machine.X)] * 2)
    found, free = alpha_y_of(state), (machine.alpha > 0.1) & (machine.alpha < C - 0.1)
    # Where many α are optimal, the nearest to round numbers is the one to write down.
    for start in np.where(free, found.round(2), found), found:
        alpha_y, b = solve_on_margin(K, y, C, start, machine.bias)
        if is_optimal(K, y, C, alpha_y, b):
            break
    else:
        return [*gram_tables(state), *machine_tables(state)]
    solved = state.with_weights(alpha_y, ties.zeroed(b, ties.SUMMED))
    title = "The optimum, solved exactly on the support vectors"
    return [*gram_tables(state), *machine_tables(solved, solved.machine.support.tolist(), title)]
