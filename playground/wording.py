"""Numbers and counts as captions and formulas write them."""

import math
import re
from collections.abc import Iterable

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_VECTOR = 5
_LONGEST_EXACT = 7  # significant digits, as in a longitude of −122.3321
_LARGEST_WHOLE = 1e15


class Rounded(float):
    """A number that is printed with all of its digits. `printing.rounding` decides how many it needs."""

    def __neg__(self) -> "Rounded":
        return Rounded(-float(self))

    def __abs__(self) -> "Rounded":
        return Rounded(abs(float(self)))


def significant_digits(value: float) -> int:
    """How many `num` rounds to. A short decimal, such as 2005.5, and a whole number are never rounded."""
    size = abs(float(value))
    usual = len(str(int(size))) if 1000 <= size < 1e6 else 4 if 1 <= size < 1000 else 3
    if isinstance(value, Rounded):
        return max(usual, _length(repr(size)))
    if size < _LARGEST_WHOLE and size % 1 == 0:
        return usual if _length(repr(size)) <= usual else len(str(int(size)))
    short = f"{size:.{_LONGEST_EXACT}g}"
    return max(usual, _length(short)) if math.isclose(float(short), size, rel_tol=1e-13) else usual


def _length(decimal: str) -> int:
    return len(decimal.partition("e")[0].replace(".", "").strip("0"))


def _digits(value: float) -> str:
    if value == 0:
        return "0"
    mantissa, _, exponent = f"{value:.{significant_digits(value)}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def num(value: float) -> str:
    """Enough digits to follow along on a calculator: 0.541, 1.459, 3750, 2005.5."""
    if math.isnan(value):
        return "?"
    return _digits(value).replace("inf", "∞").replace("-", "−")


def tex(value: float) -> str:
    """`num` for a formula."""
    mantissa, _, exponent = _digits(value).partition("e")
    # As text, because the typesetter would space a leading minus as a subtraction.
    mantissa = mantissa.replace("inf", r"\infty").replace("-", r"\text{−}")
    return rf"{mantissa}{{\cdot}}10^{{{exponent}}}" if exponent else mantissa


def factor(value: float) -> str:
    """`tex` for an operand: a negative number gets brackets."""
    return f"({tex(value)})" if value < 0 else tex(value)


def squared(value: float) -> str:
    """For a formula. A negative number, or one with a power of ten, gets brackets."""
    return f"({tex(value)})^2" if value < 0 or "^" in tex(value) else f"{tex(value)}^2"


def subscript(letter: str, index: int) -> str:
    """x₂."""
    return letter + str(index).translate(LOWERED)


def raised(base: str, exponent: int) -> str:
    """x², or plain x for an exponent of 1."""
    return base if exponent == 1 else base + str(exponent).translate(RAISED)


def shortened(items: Iterable[str], gap: str = "…", most: int = _LONGEST_VECTOR) -> list[str]:
    listed = list(items)
    return listed if len(listed) <= most else [*listed[: most - 2], gap, listed[-1]]


def vector(values: Iterable[float]) -> str:
    return f"({', '.join(shortened(map(num, values)))})"


def tex_tuple(items: Iterable[str], most: int = _LONGEST_VECTOR) -> str:
    return "(" + r",\ ".join(shortened(items, r"\ldots", most)) + ")"


def tex_vector(values: Iterable[float], most: int = _LONGEST_VECTOR) -> str:
    return tex_tuple(map(tex, values), most)


def tex_sum(values: Iterable[float]) -> str:
    return " + ".join(shortened(map(factor, values), r"\cdots", most=4))


def count(number: float, noun: str, plural: str = "") -> str:
    """1 point, 2 points, 2.5 points."""
    amount = f"{int(number):,}" if number == int(number) else num(number)
    return f"{amount} {noun if number == 1 else plural or noun + 's'}"


def singular(label: str) -> str:
    """Of a figure's label that is one plural noun."""
    return "leaf" if label == "leaves" else label.removesuffix("s") if re.fullmatch("[a-z]+[^sa]s", label) else label


def percent(share: float) -> str:
    """A whole percentage that says 0% or 100% only when it is exactly that."""
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def listing(items: Iterable[str], most: int = 12) -> str:
    return ", ".join(shortened(items, most=most))
