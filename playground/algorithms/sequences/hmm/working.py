"""The forward, Viterbi and Baum-Welch tables, as they are written by hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.sequences.hmm.model import SMALLEST_LOG, Decoder, probability
from playground.core.charts import Table
from playground.printing.exact import exact
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.sequences import hmm
from playground.textbook.sequences.baum_welch import Expected
from playground.wording import num


def by_state(title: str, states: Sequence[str], columns: Sequence[str], values: Array) -> Table:
    rows = [[state, *map(exact, row)] for state, row in zip(states, values.tolist(), strict=True)]
    return Table(title, ["state", *columns], rows)


def tables_of(
    model: hmm.HMM, states: Sequence[str], symbols: Sequence[str], noun: str = "probabilities"
) -> list[Table]:
    return [
        by_state(f"Start {noun}", states, ["start"], model.start[:, None]),
        by_state(f"Transition {noun}", states, [f"to {state}" for state in states], model.A),
        by_state(f"Emission {noun}", states, symbols, model.B),
    ]


def model_tables(at: Decoder) -> list[Table]:
    return tables_of(at.model, at.observed.states, at.observed.symbols)


def model_chart(at: Decoder) -> Table:
    """The three side by side, for a tab."""
    seen = at.observed
    columns = ["start", *(f"to {state}" for state in seen.states), *(f"emits {symbol}" for symbol in seen.symbols)]
    return replace(by_state("Model", seen.states, columns, np.column_stack(at.model)), on_request=True)


def by_position(title: str, at: Decoder, letter: str, logs: Array) -> Table:
    seen = at.observed
    rows = [[str(t + 1), seen.symbol(t), *map(probability, row)] for t, row in enumerate(logs.tolist())]
    return Table(title, ["t", seen.name, *(f"{letter}({state})" for state in seen.states)], rows)


def column_table(at: Decoder, logs: Array, t: int, letter: str) -> Table:
    """Each way into each state at position t. δ takes the largest, and α the sum."""
    seen, (start, A, B) = at.observed, at.model
    combine, word = (np.max, "largest") if letter == "δ" else (np.sum, "sum")
    first, columns = t in seen.starts, []
    for j in range(len(A)):
        b, result = B[j, seen.x[t]], probability(logs[t, j])
        if first:
            columns.append([exact(start[j]), exact(b), result])
            continue
        before = np.exp(logs[t - 1])
        combined, b = operands(np.exp(logs[t, j]), np.multiply, combine(before * A[:, j]), b)
        [ways] = operands(combined, combine, before * A[:, j])
        factors = (operands(way, np.multiply, p, a) for way, p, a in zip(ways, before, A[:, j], strict=True))
        cells = (f"{num(p)} × {num(a)} = {num(way)}" for (p, a), way in zip(factors, ways, strict=True))
        columns.append([*cells, num(combined), num(b), result])
    into = ["start"] if first else [*(f"from {state}" for state in seen.states), word]
    rows = list(zip([*into, f"× emits {seen.symbol(t)}", letter], *columns, strict=True))
    return Table(f"{letter} at position {t + 1}", ["state", *seen.states], rows)


def _with_column(at: Decoder, logs: Array, t: int, letter: str, table: Table) -> list[Table]:
    column = [column_table(at, logs, t, letter)] if logs[t].max() > SMALLEST_LOG else []
    return [*column, replace(table, focus=[t])]


def forward_tables(at: Decoder, alpha: Array, t: int) -> list[Table]:
    return _with_column(at, alpha, t, "α", by_position("Forward table", at, "α", alpha[: t + 1]))


def likelihood_tables(at: Decoder, alpha: Array) -> list[Table]:
    totals = [hmm.log_likelihood(alpha[: end + 1]) for end in at.observed.ends]
    rows = [[str(number), probability(total), num(total)] for number, total in enumerate(totals, 1)]
    likelihood = Table("Likelihood", ["sequence", "P = sum of the last α", "ln P"], rows)
    return [likelihood, by_position("Forward table", at, "α", alpha)]


def _viterbi_table(at: Decoder, delta: Array, sources: Array) -> Table:
    table, states = by_position("Viterbi table", at, "δ", delta), at.observed.states
    pointers = ([states[source] if source >= 0 else "–" for source in row] for row in sources.tolist())
    rows = [[*cells, *back] for cells, back in zip(table.rows, pointers, strict=False)]
    return Table(table.title, [*table.header, *(f"{state} from" for state in states)], rows)


def viterbi_tables(at: Decoder, delta: Array, sources: Array, t: int) -> list[Table]:
    return _with_column(at, delta, t, "δ", _viterbi_table(at, delta[: t + 1], sources))


def path_tables(at: Decoder, delta: Array, sources: Array, t: int) -> list[Table]:
    table, states = _viterbi_table(at, delta, sources), at.observed.states
    rows = [[*cells, states[at.path[row]] if row >= t else ""] for row, cells in enumerate(table.rows)]
    return [Table(table.title, [*table.header, "path"], rows, [t])]


def posterior_tables(at: Decoder, expected: Expected) -> list[Table]:
    sequences = at.observed.sequences
    with np.errstate(divide="ignore"):
        gamma = np.log(expected.gamma)
    return [
        by_position("Posteriors: γ = α β / P", at, "γ", gamma),
        by_position("Forward table", at, "α", np.vstack([hmm.forward_table(at.model, x) for x in sequences])),
        by_position("Backward table", at, "β", np.vstack([hmm.backward(at.model, x) for x in sequences])),
    ]


def update_tables(at: Decoder, expected: Expected) -> list[Table]:
    seen = at.observed
    return [*tables_of(expected.counts, seen.states, seen.symbols, "counts, expected"), *model_tables(at)]
