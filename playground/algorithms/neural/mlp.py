"""A multilayer perceptron that classifies: hidden layers bend the space until a line can separate the classes.

Two classes share one sigmoid output. More get an output each: a softmax with cross-entropy, else sigmoids.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from playground.algorithms.neural import training
from playground.algorithms.neural.drawing import explain_output
from playground.algorithms.neural.network import NamedNetwork
from playground.algorithms.neural.records import Problem
from playground.algorithms.neural.settings import Settings, loss_halving, scikit_learn_twin
from playground.core.algorithm import Data, Example, Task, Twin
from playground.core.models import Grid, Partition
from playground.core.parameters import choice
from playground.core.step import Step, Steps, Story
from playground.textbook.arrays import Array
from playground.textbook.linear.logistic_regression import log_one_vs_rest
from playground.textbook.neural.inputs import class_targets
from playground.textbook.neural.outputs import SIGMOID, SOFTMAX, SQUARED_SIGMOID, unhalved
from playground.textbook.probability import log_softmax
from playground.wording import percent


@dataclass(frozen=True)
class Parameters(Settings):
    loss: str = choice("log_loss", "Loss", {"log_loss": "cross-entropy", "squared_error": "squared error"})
    halve_loss: bool = loss_halving({"loss": ("squared_error",)})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    loss = "−ln P(true class)" if parameters.loss == "log_loss" else "½ " * parameters.halve_loss + "Σ (ŷ − y)²"
    return training.pseudocode(parameters, {training.Line.LOSS: f"loss: L = {loss}"})


def by_class(z: Array) -> Array:
    return np.column_stack([np.zeros(len(z)), z]) if z.shape[1] == 1 else z


@dataclass(frozen=True, eq=False)
class NetworkClassifier(Partition):
    network: NamedNetwork
    classes: tuple[str, ...]
    sure_at = 3.0

    def scores(self, X: Array) -> Array:
        return by_class(self.network.sums(X))

    def grid_scores(self, grid: Grid) -> Array:
        return by_class(self.network.grid_sums(grid.points())).reshape(*grid.shape, -1)

    def probabilities(self, X: Array) -> Array:
        separate = len(self.classes) > 2 and self.network.output.squares
        return np.exp((log_one_vs_rest if separate else log_softmax)(self.scores(X)))

    def loss(self, X: Array, y: Array) -> float:
        return self.network.loss(X, class_targets(y, len(self.classes)))

    def explain(self, x: Array) -> Story:
        winner = int(self.predict(x[None])[0])
        working, marks = explain_output(self.network, x, winner if len(self.classes) > 2 else 0)
        probability = percent(self.probabilities(x[None])[0, winner])
        return Story(f"{working} So it predicts {self.classes[winner]}, at {probability}.", marks=marks)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    targets = class_targets(data.y, len(data.classes))
    output = SIGMOID if len(data.classes) == 2 else SOFTMAX
    if parameters.loss == "squared_error":
        output = SQUARED_SIGMOID if parameters.halve_loss else unhalved(SQUARED_SIGMOID)
    network = training.new_network(data, parameters, output, targets.shape[1], rng)
    model_of = partial(NetworkClassifier, classes=data.classes)
    problem = Problem(data, parameters, targets, model_of, *training.split(len(targets), parameters, rng))
    return (yield from training.train(problem, network, rng))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    return scikit_learn_twin("MLPClassifier", parameters, len(data.X)) if parameters.loss == "log_loss" else None


MLP = training.network_entry(
    id="mlp",
    title="Neural network",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=training.code(SIGMOID, SOFTMAX, SQUARED_SIGMOID),
    pseudocode=pseudocode,
    setup_stops=1,
    metrics=training.METRICS,
    given_start_defaults=training.GIVEN_START_DEFAULTS,
    twin=twin,
    works=Example(
        "circles",
        "One class surrounds the other. "
        "Each hidden neuron learns one line, and the output combines the lines into a closed boundary.",
        {"hidden_layer_sizes": (4,), "batch_size": 16, "learning_rate_init": 0.08, "max_iter": 25},
        test_share=0,
        seed=6,
    ),
    fails=Example(
        "moons",
        "The classes are curved, but the activation is linear. "
        "The boundary is then a straight line, however many layers there are.",
        {"activation": "identity"},
    ),
)
