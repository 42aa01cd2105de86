"""The sequence and the first model, checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.sequences.hmm.parameters import (
    MOST_STATES,
    Parameters,
    alphabet,
    listed,
    state_count,
    state_names,
)
from playground.algorithms.sequences.symbols import symbol_column, symbols_in
from playground.core.algorithm import Data
from playground.data.column import MAX_CLASSES
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.textbook.sequences.baum_welch import random_model
from playground.textbook.sequences.hmm import HMM
from playground.wording import count, listing, num

ROUNDING = 0.0011  # so that three of 0.333 pass


@dataclass(frozen=True, eq=False)
class Observed:
    """`x` indexes `symbols`. `starts` are the positions at which a sequence begins."""

    name: str
    x: Array
    symbols: list[str]
    states: list[str]
    starts: list[int]

    @property
    def sequences(self) -> list[Array]:
        return np.split(self.x, self.starts[1:])

    @property
    def ends(self) -> list[int]:
        return [start - 1 for start in (*self.starts[1:], len(self.x))]

    def symbol(self, t: int) -> str:
        return self.symbols[self.x[t]]


def observed_in(data: Data, parameters: Parameters) -> Observed:
    assert data.table
    column = symbol_column(data.table)
    if column is None:
        raise InputError(
            f"A hidden Markov model needs one column of symbols in order: words or whole numbers, of up to "
            f"{MAX_CLASSES} kinds. Choose one such column to train on, or open the example."
        )
    cells, symbols = symbols_in(column, data.rows), alphabet(parameters, column)
    if len(set(symbols)) < len(symbols):
        raise InputError(f"symbols must name each symbol once, not {listing(symbols)}.")
    if unknown := sorted(set(cells) - set(symbols)):
        raise InputError(f"symbols must list all that {column.name!r} holds, and lacks {listing(unknown)}.")
    k, names = state_count(parameters), listed(parameters.states)
    if k > MOST_STATES:
        raise InputError(f"The limit is {MOST_STATES} hidden states, and this is {k:,}.")
    if names and not len(names) == len(set(names)) == k:
        raise InputError(f"states needs {count(k, 'different name')}, one for each hidden state, or none.")
    x = np.array(list(map(symbols.index, cells)))
    return Observed(column.name, x, symbols, state_names(parameters), _starts(parameters.lengths, len(x)))


def _starts(typed: tuple[float, ...], n: int) -> list[int]:
    lengths = np.array(typed or [n])
    if len(lengths) == 1 and n % lengths[0] == 0:
        lengths = np.repeat(lengths, int(n // lengths[0]))
    if (lengths % 1).any() or lengths.sum() != n:
        raise InputError(
            f"lengths must be whole numbers that add up to the {count(n, 'row')}, or one that divides them."
        )
    return (lengths.cumsum() - lengths).astype(int).tolist()


def first_model(observed: Observed, parameters: Parameters, rng: np.random.Generator) -> HMM:
    states, symbols = observed.states, observed.symbols
    start, A, B = random_model(len(states), len(symbols), 0 if _alternates(observed.x) else 0.5, rng)
    if parameters.startprob:
        start = _checked("startprob", [parameters.startprob], [""], states, "state")[0]
    if parameters.mixture:
        A = np.eye(len(states))
    elif parameters.transmat:
        A = _checked("transmat", parameters.transmat, states, states, "state")
    if parameters.emissionprob:
        B = _checked("emissionprob", parameters.emissionprob, states, symbols, "symbol")
    return HMM(start, A, B)


def _alternates(x: Array) -> bool:
    """Whether a symbol follows itself far less often than by chance. Sticky states would then learn nothing."""
    by_chance = ((np.bincount(x) / len(x)) ** 2).sum() * (len(x) - 1)
    return bool((x[1:] == x[:-1]).sum() < 0.6 * by_chance)


def _checked(name: str, typed: Any, rows: list[str], columns: list[str], noun: str) -> Array:
    table = np.array(typed)
    if len(table) != len(rows):
        raise InputError(f"{name} needs {count(len(rows), 'row')}, one for each state, and has {len(table)}.")
    if table.shape[1] != len(columns):
        unseen = noun == "symbol" and table.shape[1] > len(columns)
        raise InputError(
            f"{name} needs a number for each {noun} ({listing(columns)}), and has {table.shape[1]}"
            + " in a row" * bool(rows[0])
            + (". If some symbols never occur, list them all in the parameter symbols." if unseen else ".")
        )
    for row, total in zip(rows, table.sum(axis=1).tolist(), strict=True):
        if abs(total - 1) > ROUNDING:
            subject = f"Each row of {name}" if row else name
            raise InputError(f"{subject} must sum to 1, but {f'that of {row}' if row else 'it'} sums to {num(total)}.")
    return table
