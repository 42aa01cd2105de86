"""One row of scaled dot-product attention."""

import numpy as np

from playground.data.column import Column
from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import letters, named_table, unscaled_scene
from playground.textbook.language.attention import attention
from playground.textbook.probability import softmax

SIZE, D = 3, 2
SCORES, SCALING, SOFTMAX, SUM = range(SIZE, SIZE + 4)  # the steps: each key is scored in one of its own
LEAST_WEIGHT = 0.05


def draw(rng: np.random.Generator) -> Exercise | None:
    Q, K = rng.integers(-1, 3, (2, SIZE, D)).astype(float)
    V = rng.integers(0, 5, (SIZE, D)).astype(float)
    at, names = int(rng.integers(SIZE)), letters(SIZE)
    events = attention(Q[None], K[None], V[None], np.ones((1, SIZE, SIZE), bool))
    scores, scaled, weights, output = (event[0][0, at] for event in events)
    swapped, word = Q @ K[at], names[at]
    wrong_sums = {
        "That is the plain mean of the values. Multiply each by its weight instead.": V.mean(axis=0),
        "That is the weighted sum of the keys. The weights multiply the values.": weights @ K,
        "The values are weighted by the softmax, not by the scaled scores.": scaled @ V,
    }
    if len(set(scores)) < SIZE or weights.min() < LEAST_WEIGHT or not Q[at].all() or (swapped == scores).all():
        return None
    if any(np.abs(wrong - output).max() < 0.2 for wrong in wrong_sums.values()):
        return None

    questions = [
        Numbers(
            name="scores",
            text=f"What is the score of {word}'s query against each key, before scaling?",
            answer=scores,
            columns=names,
            hint=f"Take the dot product of {word}'s (q1, q2) with each word's (k1, k2), its own too.",
            slips={
                f"That is {word}'s key against each query. Use its query against each key.": swapped,
                "Those are already scaled. Give the plain dot products.": scaled,
            },
            step=SCORES,
        ),
        Numbers(
            name="scaled",
            text="What are the scaled scores?",
            answer=scaled,
            columns=names,
            hint="Divide each score by the square root of d, the number of components in a key.",
            slips={
                "You divided by d. Divide by its square root.": scores / D,
                "d is the number of components in a key, not the number of words.": scores / np.sqrt(SIZE),
            },
            tolerance=0.02,  # √2 may be taken as 1.41
            step=SCALING,
        ),
        Numbers(
            name="weights",
            text="What are the attention weights?",
            answer=weights,
            columns=names,
            hint="Raise e to the power of each scaled score, and divide each result by their total.",
            slips={
                "That is the softmax of the unscaled scores. Scale them first.": softmax(scores),
                "Those are the exponentials. Divide each by their total.": np.exp(scaled),
            },
            step=SOFTMAX,
        ),
        Numbers(
            name="output",
            text=f"What is the output z of attention for {word}?",
            answer=output,
            columns=("z1", "z2"),
            hint="Multiply each word's (v1, v2) by its weight, and add the three vectors.",
            slips=wrong_sums,
            tolerance=0.07,  # three weights rounded to two decimals, times values of up to 4
            step=SUM,
        ),
    ]
    text = (
        "Each of three words has a query (q1, q2), a key (k1, k2) and a value (v1, v2). "
        f"Work out scaled dot-product attention, softmax(q·k/√d), for word {word}. "
        "There is no mask, so it attends to all three words, itself included."
    )
    columns = [
        Column(f"{letter}{index}", "numeric", values)
        for letter, vectors in zip("qkv", (Q, K, V), strict=True)
        for index, values in enumerate(vectors.T, 1)
    ]
    return Exercise(
        text, unscaled_scene(named_table(columns, heading="word"), "attention", {"word": at + 1}), questions
    )


ATTENTION = Topic("attention", "Attention", draw)
