"""A student's calculator: works out the arithmetic printed in a formula or a caption, and lists what is false.

It reads only the printed text. A side of an equation that has a symbol or a "…" in it cannot be checked.
"""

import operator
import re
from decimal import Decimal
from itertools import pairwise

import numpy as np

NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
SPELLINGS = [
    (r"\\text\{−\}|−", "-"),
    (r"(?<=\d)\{\\cdot\}10\^\{(-?\d+)\}", r"e\1"),
    (r"_\{\\text\{[^{}]*\}\}", ""),
    (r"\\left(?!arrow)|\\right|\\[,;!]|\\ ", " "),
    (r"\\cdot(?!s)|\\times|·|×", "*"),
    (r"\\leq?(?![a-z])", "≤"),
    (r"\\geq?(?![a-z])", "≥"),
    (r"\\approx|≈", "="),
    (r"\\leftarrow|←", "="),
    (r"\\q?quad|\\to\b|\\Rightarrow|:", ";"),
    (r"\\[td]frac", r"\\frac"),
    (r"\\\|", "‖"),
    ("²", "^2"),
    ("√", r"\\sqrt "),
]
FUNCTIONS = {
    r"\sqrt": np.sqrt,
    r"\ln": np.log,
    r"\log_2": np.log2,
    r"\exp": np.exp,
    r"\tanh": np.tanh,
    r"\max": np.max,
    r"\min": np.min,
    r"\arccos": np.arccos,
}
CONSTANTS = {"e": np.e, r"\pi": np.pi}
CLOSERS = {"(": ")", "{": "}", "[": "]", "|": "|", "‖": "‖"}
RELATIONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


class Symbolic(Exception):
    pass


class Expression:
    def __init__(self, text):
        self.tokens = re.findall(rf"{NUMBER}|\\log_2|\\[a-zA-Z]+|\S", text)

    def value(self):
        """None if it is not plain arithmetic."""
        try:
            with np.errstate(all="ignore"):
                value = self.sum()
        except (Symbolic, ValueError):
            return None
        return None if self.tokens or not np.isfinite(value).all() else value

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def sum(self):
        value = self.product()
        while sign := self.take("+", "-"):
            value = value + self.product() if sign == "+" else value - self.product()
        return value

    def product(self):
        value = self.power()
        while self.tokens and self.tokens[0] in ("*", "/", "(", r"\frac", *FUNCTIONS, *CONSTANTS):
            divides, other = self.take("*", "/") == "/", self.power()
            value = value / other if divides else np.dot(value, other)
        return value

    def power(self):
        if self.take("-"):
            return -self.power()
        value = self.atom()
        return value ** self.atom() if self.take("^") else value

    def atom(self):
        token = self.tokens.pop(0) if self.tokens else ""
        if re.fullmatch(NUMBER, token):
            return np.float64(token)
        if token in CONSTANTS:
            return CONSTANTS[token]
        if token == r"\frac":
            return self.atom() / self.atom()
        if token in FUNCTIONS:
            return FUNCTIONS[token](self.atom())
        if token not in CLOSERS:
            raise Symbolic
        items = [self.sum()]
        while self.take(","):
            items.append(self.sum())
        if not self.take(CLOSERS[token]):
            raise Symbolic
        value = items[0] if len(items) == 1 else np.array(items)
        return np.linalg.norm(value) if token in "|‖" else value


def outside_brackets(text, separators):
    """The parts between the separators, with the separators among them."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "({[") - (character in ")}]")
        if character in separators and not depth:
            parts += [character, ""]
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def half_units(side):
    """Of the last digit of a printed number, or of each in a vector. None for anything longer."""
    if not re.fullmatch(rf"\(?\s*-?{NUMBER}(\s*,\s*-?{NUMBER})*\s*\)?", side):
        return None
    return np.array([0.5 * 10.0 ** Decimal(number).as_tuple().exponent for number in re.findall(NUMBER, side)])


def chain_holds(chain):
    """Within a run of equal sides, each piece of arithmetic must give each printed result."""
    sides = [(Expression(side).value(), half_units(side)) for side in outside_brackets(chain, "=")[::2]]
    results = [(value, allowed) for value, allowed in sides if allowed is not None and value is not None]
    workings = [value for value, allowed in sides if allowed is None and value is not None]
    return all(
        (np.abs(worked - result) <= allowed * (1 + 1e-6) + 4e-16 * np.abs(result)).all()
        for result, allowed in results
        for worked in workings
        if np.shape(worked) == np.shape(result)
    )


def holds(statement):
    parts = outside_brackets(statement, RELATIONS)
    for relation, (left, right) in zip(parts[1::2], pairwise(parts[::2]), strict=True):
        values = [Expression(outside_brackets(chain, "=")[-1]).value() for chain in (left, right)]
        if all(value is not None and not np.ndim(value) for value in values):
            tied = np.isclose(*values, rtol=1e-15, atol=0)
            if not (relation in "≤≥" if tied else RELATIONS[relation](*values)):
                return False
    return all(map(chain_holds, parts[::2]))


def plain(text):
    for pattern, replacement in SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def false_in_formula(lines):
    """A line that starts with an operator, or follows one that ends with one, goes on from the line before."""
    text = re.sub(r"\n(?=[-+*/=<>≤≥])|(?<=[-+*/=])\n", " ", "\n".join(map(plain, lines)))
    return [part for line in text.split("\n") for part in outside_brackets(line, ";,")[::2] if not holds(part)]


def false_in_sentence(sentence):
    text = plain(re.sub(r"(?<=\d),(?=\d{3}\b)", "", sentence))
    term = rf"(?:-|\(|\\sqrt )*{NUMBER}(?:, -?{NUMBER})*(?:\)|\^2)*"
    start, end = r"(?<![\w.)])(?<![-+*/] )(?<![*/])", r"(?![\d%]|\.\d| ?[-+*/])"
    found = re.finditer(rf"{start}{term}(?: ?[-+*/=<>≤≥] ?{term})+{end}", text)
    return [match[0] for match in found if not holds(match[0])]
