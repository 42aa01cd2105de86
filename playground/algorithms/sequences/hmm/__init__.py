"""A hidden Markov model's three problems in turn: the likelihood, the best path, and learning."""

from collections.abc import Generator

import numpy as np

from playground.algorithms.sequences import FAMILY
from playground.algorithms.sequences.hmm import stories
from playground.algorithms.sequences.hmm.givens import first_model, observed_in
from playground.algorithms.sequences.hmm.model import Decoder
from playground.algorithms.sequences.hmm.parameters import Parameters
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.data.dataset import Column, Dataset
from playground.errors import InputError
from playground.textbook.sequences import baum_welch, hmm, viterbi

KEY_STEP, ITERATION = 1, 2
SHORT, OPENING = 12, 5  # every position of a short sequence is a key step, and of a longer one the opening
MOST_POSITIONS = 60  # a longer sequence's pass then goes straight to its end
WEATHER = {
    "states": "cold, hot",  # so that they are blue and orange
    "startprob": (0.5, 0.5),
    "transmat": ((0.8, 0.2), (0.2, 0.8)),
    "emissionprob": ((0.6, 0.3, 0.1), (0.1, 0.3, 0.6)),
    "max_iter": 5,
}


class Line(Pseudocode):
    START = "start π, transitions A, emissions B"
    FORWARD = "forward: α ← Σ α · A · B; P(x) = Σ last α"
    VITERBI = "Viterbi: δ ← max δ · A · B; note where from"
    TRACE = "trace back from the largest last δ"
    EXPECT = "E-step: posteriors γ, and expected counts"
    MAXIMISE = "M-step: π, A, B ← counts / totals; repeat"


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    observed = observed_in(data, parameters)
    at = Decoder(observed, first_model(observed, parameters, rng))
    check_possible(at)
    yield Step(stories.tell_start(at), Line.START, grain=ITERATION)
    yield from forward_steps(at)
    yield from viterbi_steps(at)
    return (yield from learning_steps(at, parameters)) if parameters.max_iter else "finished"


def check_possible(at: Decoder) -> None:
    if np.isfinite(at.log_likelihood):
        return
    alpha = np.vstack([hmm.forward_table(at.model, x) for x in at.observed.sequences])
    t = int(np.isinf(alpha).all(axis=1).argmax())
    raise InputError(
        f"This model gives the sequence probability 0: no state that it can be in at position {t + 1:,} "
        f"emits “{at.observed.symbol(t)}”. Change a 0 in startprob, transmat or emissionprob."
    )


def is_shown(t: int, n: int) -> bool:
    return t < MOST_POSITIONS or t == n - 1


def grain_at(t: int, n: int) -> int:
    return KEY_STEP * (n <= SHORT or t < OPENING or t == n - 1)


def figures(at: Decoder) -> dict[str, float]:
    return {"log_likelihood": at.log_likelihood}


def forward_steps(at: Decoder) -> Generator[Step, None, None]:
    """The table fills in place, and a story reads only the rows that were there at its step."""
    seen, n = at.observed, len(at.observed.x)
    alpha = np.zeros((n, len(seen.states)))
    for start, x in zip(seen.starts, seen.sequences, strict=True):
        for summed in hmm.forward(at.model, x):
            t = start + summed.t
            alpha[t] = summed.alpha[summed.t]
            if is_shown(t, n):
                yield Step(stories.tell_forward(at, alpha, t), Line.FORWARD, grain=grain_at(t, n))
    yield Step(stories.tell_likelihood(at, alpha), Line.FORWARD, None, figures(at), KEY_STEP)


def viterbi_steps(at: Decoder) -> Generator[Step, None, None]:
    seen, n, (_, A, _) = at.observed, len(at.observed.x), hmm.in_logs(at.model)
    delta, sources = np.zeros((n, len(A))), np.full((n, len(A)), -1)
    for start, x in zip(seen.starts, seen.sequences, strict=True):
        for event in hmm.decode(at.model, x):
            if isinstance(event, viterbi.TracedBack):
                continue
            t = start + event.t
            delta[t] = event.best[event.t]
            if event.t == 0:
                scale = viterbi.path_scale(event.best, A)  # so that ties fall as they do for the path
            else:
                sources[t] = viterbi.back_pointers(delta[t - 1 : t + 1], A, scale)[0]
            if is_shown(t, n):
                yield Step(stories.tell_viterbi(at, delta, sources, t), Line.VITERBI, None, figures(at), grain_at(t, n))
    for t in range(n - 1, max(n - MOST_POSITIONS, 0), -1):
        grain = KEY_STEP * (t in (n - 1, n // 2))
        yield Step(stories.tell_trace(at, delta, sources, t), Line.TRACE, None, figures(at), grain)
    yield Step(stories.tell_trace(at, delta, sources, 0), Line.TRACE, at, figures(at), ITERATION)


def learning_steps(at: Decoder, parameters: Parameters) -> Steps:
    done, converged = 0, False
    for event in baum_welch.baum_welch(at.model, at.observed.sequences, parameters.params):
        match event:
            case baum_welch.Expected() if converged or done == parameters.max_iter:
                yield Step(stories.tell_learnt(at, event, done), Line.EXPECT, at, figures(at), ITERATION)
                break
            case baum_welch.Expected():
                expected = event
                yield Step(
                    stories.tell_expected(at, event, done + 1), Line.EXPECT, at, figures(at), KEY_STEP * (not done)
                )
            case baum_welch.Maximised(model):
                before, at = at, Decoder(at.observed, model)
                done += 1
                converged = abs(at.log_likelihood - before.log_likelihood) < parameters.tol
                grain = KEY_STEP if converged or done == parameters.max_iter else ITERATION  # the result follows
                yield Step(stories.tell_maximised(before, at, expected, done), Line.MAXIMISE, at, figures(at), grain)
    return "converged" if converged else "finished"


def ice_creams() -> Dataset:
    """Eisner's exercise: to tell the weather from a diary of ice creams eaten."""
    column = Column("ice creams", "numeric", np.array([3, 2, 3, 1, 1, 2, 1, 1, 3, 3]))
    return Dataset("Ice creams each day", (column,), (column.name, column.name))


HMM = Algorithm(
    id="hmm",
    title="Hidden Markov model",
    task=Task.PATTERNS,
    family=FAMILY,
    parameters=Parameters,
    steps=narrate,
    code=(hmm.forward, hmm.decode, baum_welch.baum_welch, baum_welch.random_model, hmm.forward_table),
    pseudocode=Line.texts(),
    grains=("step", "key step", "iteration"),
    opening_grain=KEY_STEP,
    setup_stops=2,
    metrics={"log_likelihood": "log-likelihood"},
    uses_distances=False,
    reads_table=True,
    reads_order=True,
    main_picture=stories.TRELLIS,
    canvas_optional=True,
    works=Example(
        ice_creams,
        "The hidden weather tends to stay the same for days. "
        "Nearby days therefore show whether a day with 2 ice creams was hot or cold.",
        WEATHER,
    ),
    fails=Example(
        ice_creams,
        "Both states start with the same emission probabilities. "
        "Baum-Welch only improves locally, so it never makes the states differ.",
        {**WEATHER, "emissionprob": ((0.3, 0.4, 0.3), (0.3, 0.4, 0.3))},
    ),
)
