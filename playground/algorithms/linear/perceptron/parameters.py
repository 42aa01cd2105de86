"""The perceptron's parameters, and the pseudocode of each rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playground.core.parameters import choice, flag, integer, number, numbers
from playground.core.pseudocode import Pseudocode
from playground.textbook.linear import perceptron as textbook

USUAL_EPOCHS, HOPELESS_EPOCHS = 30, 12


class Line(Pseudocode):
    START = "start with weights θ"
    SCORE = "for each point, find its score θ·x"
    UPDATE = "if y(θ·x) ≤ 0: θ ← θ + η y x"
    REPEAT = "repeat until an epoch has no mistake"


@dataclass(frozen=True)
class Parameters:
    rule: str = choice(
        "sign",
        "Rule",
        {"sign": "y = ±1", "zero-one": "y = 0 or 1", "plus-minus": "y − ŷ, of ±1"},
        unswept=("plus-minus",),
        help="θ ← θ + ηyx when y(θ·x) ≤ 0, or θ ← θ + η(y − ŷ)x with ŷ = 1 when θ·x > 0. "
        "With labels of ±1, y − ŷ is ±2.",
    )
    zero_is_positive: bool = flag(
        False, "A score of 0 is positive", when={"rule": ("zero-one", "plus-minus")}, help="ŷ = 1 when θ·x ≥ 0."
    )
    mode: str = choice("online", "Update", {"online": "after each point", "batch": "once an epoch"})
    eta0: float = number(1, "η · learning rate", 0.01, 10, limits=(1e-9, 1e6), log=True)
    max_iter: int | None = integer(
        None,
        "Maximum epochs",
        1,
        1000,
        limits=(1, 10_000),
        log=True,
        off="auto",
        help=f"“auto” is {USUAL_EPOCHS}, or {HOPELESS_EPOCHS} if no line separates the classes.",
    )
    weights: tuple[float, ...] = numbers(
        "Initial weights θ",
        headings=lambda parameters, features, classes: ([""], ["bias", *features]),
        help="The bias, then one weight for each feature. If empty, all are 0.",
    )
    shuffle: bool = flag(False, "Shuffle each epoch", when={"mode": ("online",)})
    train_bias: bool = flag(
        True,
        "Train the bias",
        help="If off, the bias keeps its initial value, like a fixed threshold. "
        "A bias of 0 gives a line through the origin.",
    )

    @property
    def includes_zero(self) -> bool:
        return self.zero_is_positive and self.rule != "sign"

    @property
    def is_mistake(self) -> Callable[[Any, Any], Any]:
        if self.includes_zero:
            return textbook.at_least_zero_rule
        return textbook.sign_rule if self.rule == "sign" else textbook.zero_one_rule

    @property
    def step(self) -> float:
        """How many times x a mistake adds or subtracts."""
        return self.eta0 * (2 if self.rule == "plus-minus" else 1)

    def says_positive(self, score: float) -> bool:
        return score >= 0 if self.includes_zero else score > 0

    def label(self, positive: bool) -> int:
        return 1 if positive else 0 if self.rule == "zero-one" else -1


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    test, term = ("y(θ·x) ≤ 0", "y x") if parameters.rule == "sign" else ("ŷ ≠ y", "(y − ŷ) x")
    if parameters.mode == "batch":
        batch = {Line.SCORE: f"find all points with {test}", Line.UPDATE: f"θ ← θ + η Σ {term}"}
        return Line.texts(batch | {Line.REPEAT: "repeat until there are none"})
    above = "≥" if parameters.includes_zero else ">"
    zero_one = {Line.SCORE: f"for each point, ŷ = 1 if θ·x {above} 0", Line.UPDATE: f"if {test}: θ ← θ + η {term}"}
    return Line.texts(None if parameters.rule == "sign" else zero_one)
