"""A recurrent network predicts the last word of a sentence, or the next symbol of a sequence.

One case goes forwards and backwards through the untrained network, word by word. Then whole epochs follow.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.language.examples import long_sentences
from playground.algorithms.sequences import FAMILY
from playground.algorithms.sequences.rnn import stories
from playground.algorithms.sequences.rnn.cases import Batch, Cases, cases_of, epoch, watched_case
from playground.algorithms.sequences.rnn.model import CELLS, Network, Pass
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer, number, text
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.textbook.sequences import cells, rnn

KEY_STEP, EPOCH = 1, 2
KEY_WORDS = 7  # of a pass


class Line(Pseudocode):
    START = "random weights; the state h starts at 0"
    READ = "for each word x: h ← cell(x, h)"
    PREDICT = "predict the next word from the last h"
    BACK = "pass the gradient back through each word"
    UPDATE = "sum it over the words; update; repeat"


@dataclass(frozen=True)
class Parameters:
    cell: str = choice("both", "Cell", {"both": "both, to compare", "plain": "plain", "gated": "gated (GRU)"})
    max_length: int = integer(
        20, "Words read, at most", 1, 40, help="How many words the network reads before the word that it predicts."
    )
    hidden_units: int = integer(8, "Hidden units", 2, 32)
    gate_bias: float = number(
        3,
        "Update gate's first bias",
        -4,
        6,
        when={"cell": ("both", "gated")},
        help="Above 0, the gated cell at first tends to keep its state. Below 0, it tends to overwrite it.",
    )
    learning_rate: float = number(
        0.01, "η · learning rate", 0.001, 1, log=True, help="The learning rate of the Adam optimiser."
    )
    max_iter: int = integer(40, "Epochs", 1, 200, limits=(1, 1_000), log=True)
    sentence: str = text(
        "Sentence to draw", help="Your own sentence, ending with the word to predict. It is not used for training."
    )


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    cases = cases_of(data, parameters.max_length, rng)
    case = watched_case(cases, parameters.sentence, parameters.max_length)
    networks = first_networks(cases, parameters, rng)
    scored, groups = cases.by_length(cases.validation or cases.train), cases.by_length(cases.train)
    setting = stories.Setting(cases, case, parameters.hidden_units, parameters.max_iter, [accuracies(networks, scored)])
    yield from walk_through(setting, networks)

    order = rng.integers(2**32, size=parameters.max_iter).tolist()  # the same batches for both networks
    per_epoch = len(list(epoch(groups, rng)))

    def training(network: Network) -> Generator[rnn.Weights, None, None]:
        batches = (batch for seed in order for batch in epoch(groups, np.random.default_rng(seed)))
        events = rnn.train(CELLS[network.kind], network.weights, batches, parameters.learning_rate)
        return (event for event in events if isinstance(event, rnn.Weights))

    for updates, weights in enumerate(zip(*map(training, networks), strict=True), 1):
        if updates % per_epoch == 0:
            networks = [Network(network.kind, w) for network, w in zip(networks, weights, strict=True)]
            setting = replace(setting, history=[*setting.history, accuracies(networks, scored)])
            yield Step(stories.tell_epoch(setting, networks), Line.UPDATE, None, figures(setting), EPOCH)
    return "finished"


def first_networks(cases: Cases, parameters: Parameters, rng: np.random.Generator) -> list[Network]:
    """Both are drawn, so that each starts alike alone and beside the other."""
    units = parameters.hidden_units
    biases = {"plain": np.zeros(units), "gated": np.repeat([parameters.gate_bias, 0, 0], units)}
    both = [
        Network(kind, rnn.random_weights(len(cases.words) + 1, units, len(cases.classes), b, rng))
        for kind, b in biases.items()
    ]
    return [network for network in both if parameters.cell in ("both", network.kind)]


def accuracies(networks: Sequence[Network], batches: Sequence[Batch]) -> dict[str, float]:
    return {network.kind: network.accuracy(batches) for network in networks}


def figures(setting: stories.Setting) -> dict[str, float]:
    return {f"{kind}_accuracy": score for kind, score in setting.history[-1].items()}


def walk_through(setting: stories.Setting, networks: Sequence[Network]) -> Generator[Step, None, None]:
    batch, last = setting.cases.batch([setting.case]), len(setting.case) - 2
    passes, scores = {network.kind: Pass() for network in networks}, figures(setting)
    key_words = np.linspace(0, last, KEY_WORDS).round()
    yield Step(stories.tell_start(setting, passes), Line.START, None, scores, EPOCH)
    for events in zip(*(rnn.bptt(CELLS[each.kind], each.weights, *batch) for each in networks), strict=True):
        passes = {kind: done.after(event) for (kind, done), event in zip(passes.items(), events, strict=True)}
        match events[0]:
            case rnn.Read(t):
                grain = KEY_STEP * (t in key_words or t == 1)
                yield Step(stories.tell_read(setting, passes, t), Line.READ, None, scores, grain)
            case rnn.Predicted():
                yield Step(stories.tell_predicted(setting, passes), Line.PREDICT, None, scores, KEY_STEP)
            case rnn.PassedBack(t):
                grain = KEY_STEP * (t in key_words)
                yield Step(stories.tell_passed_back(setting, passes, t), Line.BACK, None, scores, grain)


RNN = Algorithm(
    id="rnn",
    title="Recurrent network",
    task=Task.PATTERNS,
    family=FAMILY,
    parameters=Parameters,
    steps=narrate,
    code=(rnn.bptt, rnn.train, rnn.random_weights, cells.plain, cells.gated),
    pseudocode=Line.texts(),
    grains=("step", "key step", "epoch"),
    opening_grain=KEY_STEP,
    setup_stops=1,
    metrics={"plain_accuracy": "plain cell's accuracy", "gated_accuracy": "gated cell's accuracy"},
    uses_distances=False,
    reads_table=True,
    reads_order=True,
    main_picture=stories.UNROLLED,
    canvas_optional=True,
    works=Example(
        long_sentences,
        "The last word depends only on the first. "
        "A gated cell (GRU) remembers the first word across all the words in between.",
        {"max_iter": 10},
    ),
    fails=Example(
        long_sentences,
        "The last word depends on the first, many steps earlier. "
        "In a plain cell the gradient vanishes, so this link is hard to learn.",
        {"max_iter": 10, "cell": "plain"},
    ),
)
