"""Scaling five numbers, to z-scores or to the range 0 to 1."""

import numpy as np

from playground.data.column import Column
from playground.exercises.exercise import Exercise, Numbers, Question, Topic
from playground.exercises.tables import letters, named_table, unscaled_scene
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.scaling import min_max, scaled, z_score

SIZE = 5
DIVISORS = ("n", "n − 1")  # by ddof
SUBTRACT, DIVIDE = 1, 2  # the steps


def z_score_questions(x: Array, ddof: int) -> list[Question]:
    (mean,), (deviation,) = z_score(x, ddof)
    _, (other,) = z_score(x, 1 - ddof)
    wrong_divisor = f"That divides by {DIVISORS[1 - ddof]}. This exercise divides by {DIVISORS[ddof]}."
    return [
        Numbers(
            name="mean",
            text="What is the mean?",
            answer=mean,
            hint="Add the values, and divide by how many there are.",
            slips={"That is the sum. Divide it by n.": x.sum()},
            step=SUBTRACT,
        ),
        Numbers(
            name="deviation",
            text="What is the standard deviation? Give two decimals.",
            answer=deviation,
            hint=f"Add the squares of the differences from the mean, divide by {DIVISORS[ddof]}, and take the root.",
            slips={"That is the variance. Take its square root.": deviation**2, wrong_divisor: other},
            step=DIVIDE,
        ),
        Numbers(
            name="scaled",
            text="What is each row's z-score? Give two decimals.",
            answer=scaled(x, mean, deviation),
            columns=letters(SIZE),
            hint="Subtract the mean from the value, and divide by the standard deviation.",
            slips={
                "That divides by the variance, not by the standard deviation.": (x - mean) / deviation**2,
                wrong_divisor: (x - mean) / other,
            },
            step=DIVIDE,
        ),
    ]


def min_max_questions(x: Array) -> list[Question]:
    (minimum,), (width,) = min_max(x)
    return [
        Numbers(
            name="range",
            text="What is the range, by which min-max scaling divides?",
            answer=width,
            hint="It is the maximum less the minimum.",
            slips={"That is the maximum. Subtract the minimum from it.": x.max()},
            step=DIVIDE,
        ),
        Numbers(
            name="scaled",
            text="What is each row's scaled value? Give two decimals.",
            answer=scaled(x, minimum, width),
            columns=letters(SIZE),
            hint="Subtract the minimum from the value, and divide by the range.",
            slips={
                "That divides by the maximum, not by the range.": (x - minimum) / x.max(),
                "Subtract the minimum before you divide.": x / width,
            },
            step=DIVIDE,
        ),
    ]


def draw(rng: np.random.Generator) -> Exercise | None:
    x = rng.choice(np.arange(2.0, 21), SIZE, replace=False)
    if x.sum() % SIZE:
        return None
    table = named_table([Column("x", "numeric", x)], heading="row")
    if rng.random() < 1 / 3:
        scene = unscaled_scene(table, "scaling", {"method": "min-max"})
        return Exercise(
            "Scale x to the range 0 to 1 by min-max normalisation.", scene, min_max_questions(x), key_steps=[]
        )
    ddof = int(rng.integers(2))
    kind = "sample" if ddof else "population"
    text = f"Standardise x to z-scores. Use the {kind} standard deviation, which divides by {DIVISORS[ddof]}."
    scene = unscaled_scene(table, "scaling", {"method": "z-score", "ddof": ddof})
    return Exercise(text, scene, z_score_questions(x, ddof), key_steps=[])


SCALING = Topic("scaling", "Feature scaling", draw)
