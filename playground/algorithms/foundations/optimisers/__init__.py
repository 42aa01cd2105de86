"""Gradient descent, SGD, momentum and Adam race over one loss surface from one start."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from playground.algorithms.foundations.optimisers import story
from playground.algorithms.foundations.optimisers.pictures import ADAM, GD, MOMENTUM, NAMES, PICTURE, SGD, Standing
from playground.algorithms.foundations.optimisers.surfaces import BUILT_IN, POINTS, Surface, own_loss
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer, number, numbers
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Teller
from playground.errors import InputError
from playground.textbook.neural import optimisers
from playground.textbook.neural.losses import LineFit, mini_batch_gradient, noisy_gradient
from playground.textbook.neural.race import Entrant, Updated, race

UPDATE, ITERATION = range(2)  # the grains at which one has moved, and all
FIELDS = {"all": NAMES, "sgd": (GD, SGD), "momentum": (GD, MOMENTUM), "adam": (GD, ADAM)}
WITH_SGD, WITH_MOMENTUM, WITH_ADAM = ({"optimisers": ("all", each)} for each in ("sgd", "momentum", "adam"))


@dataclass(frozen=True)
class Parameters:
    surface: str = choice(
        "ravine",
        "Loss surface",
        {"ravine": "ravine", "bowl": "bowl", "saddle": "saddle", "points": "points' own loss"},
        clears=("start",),
        help="The points' own loss is the MSE of a line fitted to the data. "
        "The other surfaces are formulas and use no data.",
    )
    optimisers: str = choice(
        "all",
        "Race against",
        {"all": "all three", "sgd": "SGD", "momentum": "momentum", "adam": "Adam"},
        help="The optimisers to compare with plain gradient descent, which always runs.",
    )
    learning_rate: float = number(
        0.1,
        "η · learning rate",
        0.001,
        1,
        limits=(1e-9, 100),
        log=True,
        help="The learning rate of every optimiser except Adam, which has its own.",
    )
    momentum: float = number(
        0.75,
        "μ · momentum",
        0,
        0.99,
        when=WITH_MOMENTUM,
        help="The share of the previous velocity that each step keeps.",
    )
    adam_learning_rate: float = number(
        0.3,
        "Adam's η",
        0.001,
        1,
        limits=(1e-9, 100),
        log=True,
        when=WITH_ADAM,
        help="Adam's first step changes each weight by this much, however steep the surface is.",
    )
    beta_1: float = number(
        0.9, "Adam's β₁", 0, 0.99, when=WITH_ADAM, help="The decay rate of the moving average of the gradient."
    )
    beta_2: float = number(
        0.999,
        "Adam's β₂",
        0,
        0.999,
        limits=(0, 0.99999),
        when=WITH_ADAM,
        help="The decay rate of the moving average of the squared gradient.",
    )
    noise: float = number(
        1,
        "SGD's noise",
        0,
        5,
        when=WITH_SGD | {"surface": tuple(BUILT_IN)},
        help="The standard deviation of Gaussian noise added to the gradient. "
        "It imitates SGD on a surface that has no data.",
    )
    batch_size: int = integer(
        1, "SGD's batch size", 1, 64, limits=(1, 100_000), log=True, when=WITH_SGD | {"surface": ("points",)}
    )
    max_iter: int = integer(30, "Iterations", 1, 300, limits=(1, 1000), log=True)
    start: tuple[float, ...] = numbers(
        "Start", limits=(-1000, 1000), help="The two starting weights. You can also click the loss surface."
    )


class Line(Pseudocode):
    START = "all start from the same θ"
    GD = "gradient descent: θ ← θ − η g"
    SGD = "SGD: the same, with a noisy g"
    MOMENTUM = "momentum: v ← g + μ v; θ ← θ − η v"
    ADAM = "Adam: θ ← θ − η mean(g) / RMS(g)"
    COMPARE = "compare the losses; repeat"


LINES = {GD: Line.GD, SGD: Line.SGD, MOMENTUM: Line.MOMENTUM, ADAM: Line.ADAM}
METRICS = {GD: "gd_loss", SGD: "sgd_loss", MOMENTUM: "momentum_loss", ADAM: "adam_loss"}


def entrants_of(surface: Surface, parameters: Parameters, rng: np.random.Generator) -> dict[str, Entrant]:
    function, eta = surface.function, parameters.learning_rate
    if isinstance(function, LineFit):
        estimate = mini_batch_gradient(function, parameters.batch_size, rng)
    else:
        estimate = noisy_gradient(function, parameters.noise, rng)
    adam = optimisers.Adam(beta_1=parameters.beta_1, beta_2=parameters.beta_2)
    entrants = {
        GD: Entrant(optimisers.SGD(), eta, function.gradient),
        SGD: Entrant(optimisers.SGD(), eta, estimate),
        MOMENTUM: Entrant(optimisers.Momentum(parameters.momentum), eta, function.gradient),
        ADAM: Entrant(adam, parameters.adam_learning_rate, function.gradient),
    }
    return {name: entrants[name] for name in FIELDS[parameters.optimisers]}


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    if len(parameters.start) not in (0, 2):
        raise InputError(f"The start needs 2 numbers, one for each weight, not {len(parameters.start):,}.")
    surface = own_loss(data) if parameters.surface == "points" else BUILT_IN[parameters.surface]
    start = np.array(parameters.start) if parameters.start else surface.start
    entrants = entrants_of(surface, parameters, rng)
    history: dict[str, list[Updated]] = {name: [] for name in entrants}

    def step(tell: Callable[[Standing], Teller], line: Line, grain: int = ITERATION) -> Step:
        made = {name: len(updates) for name, updates in history.items()}
        now = Standing(surface, start, entrants, parameters.max_iter, history, made)
        return Step(tell(now), line, metrics={METRICS[name]: now.loss(name) for name in entrants}, grain=grain)

    yield step(story.tell_start, Line.START)
    for event in race(surface.loss, entrants, start, parameters.max_iter):
        if isinstance(event, Updated):
            history[event.name].append(event)
            yield step(partial(story.tell_update, name=event.name), LINES[event.name], UPDATE)
            continue
        yield step(partial(story.tell_standings, losses=event.losses), Line.COMPARE)
        if not event.losses:
            return "diverged"
    return "finished"


OPTIMISERS = Algorithm(
    id="optimisers",
    title="Optimisers",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=narrate,
    code=(race,),
    pseudocode=Line.texts(),
    grains=("update", "iteration"),
    opening_grain=ITERATION,
    setup_stops=1,
    metrics={metric: f"{name} loss" for name, metric in METRICS.items()},
    plotted_only=tuple(METRICS.values()),
    uses_distances=False,
    reads_table=True,
    main_picture=PICTURE,
    canvas_optional=True,
    works=Example(
        POINTS,
        "The loss surface is a narrow valley. "
        "Plain gradient descent zigzags and then slows down, but momentum and Adam gain speed.",
    ),
    fails=Example(
        POINTS,
        "The momentum is too high, so the weights overshoot the minimum and oscillate. "
        "Plain gradient descent is faster on this bowl.",
        {"surface": "bowl", "optimisers": "momentum", "momentum": 0.97, "start": (-2, 1)},
    ),
)
