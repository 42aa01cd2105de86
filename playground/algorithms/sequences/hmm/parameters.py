"""What can be typed, under hmmlearn's names."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.algorithms.sequences.symbols import likeliest, symbols_of
from playground.core.parameters import choice, flag, grid, integer, number, numbers, text
from playground.data.column import Column

MOST_STATES = 8
Names = Sequence[str]
LEARNT = {
    "ste": "everything",
    "te": "transitions and emissions",
    "se": "start and emissions",
    "st": "start and transitions",
    "e": "emissions",
    "t": "transitions",
}


def listed(line: str) -> list[str]:
    return [name.strip() for name in line.split("," if "," in line else None) if name.strip()]


def state_count(parameters: "Parameters") -> int:
    typed = (parameters.startprob, parameters.transmat, parameters.emissionprob, listed(parameters.states))
    return parameters.n_components or next(filter(None, map(len, typed)), 2)


def state_names(parameters: "Parameters") -> list[str]:
    names, k = listed(parameters.states), state_count(parameters)
    return names if len(names) == k else [f"state {j}" for j in range(k)]


def alphabet(parameters: "Parameters", column: Column) -> list[str]:
    """The columns of B. A short sequence may lack some, which its category's levels or its digits then tell."""
    if parameters.symbols:
        return listed(parameters.symbols)
    found = symbols_of(column)
    width = len(parameters.emissionprob[0]) if parameters.emissionprob else len(found)
    wholes = [sorted(column.levels), *([str(first + each) for each in range(width)] for first in (0, 1))]
    fitting = [whole for whole in wholes if len(whole) == width and set(found) < set(whole)]
    return fitting[0] if len(fitting) == 1 else found


def _symbols(parameters: "Parameters", columns: Sequence[Column]) -> Names:
    column = likeliest(columns)
    return alphabet(parameters, column) if column else listed(parameters.symbols)


def _start_headings(parameters: "Parameters", features: Names, symbols: Names) -> tuple[Names, Names]:
    return [""], state_names(parameters)


def _transition_headings(parameters: "Parameters", features: Names, symbols: Names) -> tuple[Names, Names]:
    return state_names(parameters), [f"to {name}" for name in state_names(parameters)]


def _emission_headings(parameters: "Parameters", features: Names, symbols: Names) -> tuple[Names, Names]:
    width = len(parameters.emissionprob[0]) if parameters.emissionprob else len(symbols) or 2
    return state_names(parameters), symbols if len(symbols) >= width else [f"symbol {s + 1}" for s in range(width)]


@dataclass(frozen=True)
class Parameters:
    n_components: int | None = integer(
        None,
        "Hidden states",
        1,
        MOST_STATES,
        off="auto",
        help="Auto takes the number of states from the values typed below. If there are none, it is 2.",
    )
    max_iter: int = integer(
        20, "Baum-Welch iterations", 0, 100, limits=(0, 1_000), help="At 0, the model keeps its starting probabilities."
    )
    startprob: tuple[float, ...] = numbers(
        "π · start probabilities", limits=(0, 1), headings=_start_headings, help="If empty, all are equal."
    )
    transmat: tuple[tuple[float, ...], ...] = grid(
        "A · transition probabilities",
        limits=(0, 1),
        headings=_transition_headings,
        when={"mixture": (False,)},
        help="The probability of moving from the row's state to the column's state. "
        "If empty, staying in a state is favoured, unless the symbols alternate.",
    )
    emissionprob: tuple[tuple[float, ...], ...] = grid(
        "B · emission probabilities",
        limits=(0, 1),
        headings=_emission_headings,
        categories=_symbols,
        help="A row for each state, and a column for each symbol, in sorted order. If empty, they are random.",
    )
    states: str = text("State names", help="Names separated by commas, such as hot, cold.")
    symbols: str = text(
        "Symbols",
        help="The symbols for the columns of B. Type them if some never occur in the data, or to change their order.",
    )
    params: str = choice("ste", "Baum-Welch learns", LEARNT)
    mixture: bool = flag(
        False,
        "No transitions: a mixture",
        help="Each sequence stays in one state, as when one coin is chosen and tossed ten times.",
    )
    lengths: tuple[float, ...] = numbers(
        "Sequence lengths",
        limits=(1, 1e6),
        help="The length of each sequence, if the column holds several. Give one number if all are equally long.",
    )
    tol: float = number(
        1e-4,
        "Tolerance",
        1e-8,
        1,
        log=True,
        limits=(0, 1e6),
        help="The run stops when the log-likelihood improves by less than this.",
    )
