"""The forward table and the Viterbi table of a hidden Markov model, over three symbols."""

import numpy as np

from playground.algorithms.sequences.hmm.working import tables_of
from playground.data.column import Column
from playground.data.dataset import Dataset
from playground.exercises.exercise import Choice, Exercise, Numbers, Topic
from playground.exercises.tables import unscaled_scene
from playground.textbook.arrays import Array
from playground.textbook.sequences.hmm import HMM, decode, forward_table
from playground.textbook.sequences.viterbi import Advanced, TracedBack

STATES, SYMBOLS, SIZE = ("rainy", "sunny"), ("read", "walk"), 3
DAYS = tuple(f"day {t + 1}" for t in range(SIZE))
TENTHS = (1, 2, 3, 4, 6, 7, 8, 9)
FORWARD, LIKELIHOOD, VITERBI, TRACED = SIZE, SIZE + 1, 2 * SIZE + 1, 3 * SIZE + 1  # their steps
TOLERANCE = 0.0006  # three decimals pass


def two_way(tenths: Array) -> Array:
    return np.stack([tenths, 10 - tenths], axis=-1) / 10


def viterbi_table(model: HMM, x: Array) -> tuple[Array, Array]:
    *_, advanced, traced = decode(model, x)
    assert isinstance(advanced, Advanced) and isinstance(traced, TracedBack)
    return np.exp(advanced.best), traced.path


def spelt(path: Array) -> str:
    return ", ".join(STATES[state] for state in path)


def draw(rng: np.random.Generator) -> Exercise | None:
    emitting = np.array([rng.integers(6, 10), rng.integers(1, 5)])
    model = HMM(two_way(rng.choice(TENTHS[1:-1])), two_way(rng.choice(TENTHS[1:-1], 2)), two_way(emitting))
    x = rng.integers(2, size=SIZE)
    alpha, (delta, path) = np.exp(forward_table(model, x)), viterbi_table(model, x)
    ways = delta[:-1, :, None] * model.A
    close = min(np.abs(ways[:, 0] - ways[:, 1]).min(), abs(delta[-1, 0] - delta[-1, 1])) < 0.003
    if close or x.min() == x.max() or delta.min() < 0.005 or model.A[0, 1] == model.A[1, 0]:
        return None
    turned = model._replace(A=model.A.T)
    backwards = "That reads the transitions the wrong way round: a row is today's state, and a column tomorrow's."
    greedy = delta.argmax(axis=1)
    path_slips = {"That takes each day's largest δ. Follow the back-pointers from the last day.": spelt(greedy)}
    questions = [
        Numbers(
            name="forward",
            text="Fill in the forward table: α, the probability of the activities so far and of this state. "
            "Give four decimals.",
            answer=alpha,
            rows=DAYS,
            columns=STATES,
            tolerance=TOLERANCE,
            hint="Day 1 is start × emission. After that, sum α × transition over the day before, then × emission.",
            slips={
                "That takes the largest way into each state. The forward algorithm sums them.": delta,
                backwards: np.exp(forward_table(turned, x)),
            },
            step=FORWARD,
        ),
        Numbers(
            name="likelihood",
            text="What is the probability of these three activities? Give four decimals.",
            answer=alpha[-1].sum(),
            tolerance=2 * TOLERANCE,
            hint="The last day is in one state or the other.",
            slips={"That is the larger of the last day's α. Add the two.": alpha[-1].max()},
            step=LIKELIHOOD,
        ),
        Numbers(
            name="viterbi",
            text="Fill in the Viterbi table: δ, the probability of the best path to this state together with the "
            "activities so far. Give four decimals.",
            answer=delta,
            rows=DAYS,
            columns=STATES,
            tolerance=TOLERANCE,
            hint="As for α, but take the larger of the two ways into a state, and note which it was.",
            slips={
                "That sums the ways into each state. Viterbi keeps only the largest.": alpha,
                backwards: viterbi_table(turned, x)[0],
            },
            step=VITERBI,
        ),
        Choice(
            name="path",
            text="Which sequence of states is the most probable?",
            answer=spelt(path),
            options=[spelt(np.array(each)) for each in np.ndindex(*[2] * SIZE)],
            hint="Start from the larger δ of the last day, and go back along the ways that you kept.",
            slips=path_slips if (greedy != path).any() else {},
            step=TRACED,
        ),
    ]
    text = (
        "A friend tells you each day's activity, but not the weather, which is the hidden state of this Markov model. "
        "The start probabilities are for day 1, and there is no end state. Work with probabilities, not logarithms."
    )
    parameters = {
        "states": ", ".join(STATES),
        "startprob": model.start,
        "transmat": model.A,
        "emissionprob": model.B,
        "max_iter": 0,
    }
    table = Dataset("Exercise", (Column("activity", "nominal", x, SYMBOLS),), ("activity", "activity"))
    return Exercise(text, unscaled_scene(table, "hmm", parameters), questions, tables_of(model, STATES, SYMBOLS))


HMM_TOPIC = Topic("hmm", "Hidden Markov model", draw)
