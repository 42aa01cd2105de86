"""Regularisation as a budget on two weights: why the lasso sets one to exactly 0, and ridge does not."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.linear.regularisation import story
from playground.algorithms.linear.regularisation.examples import braking, two_legs
from playground.algorithms.linear.regularisation.model import Terms, TwoWeights
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, flag, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.textbook.linear.budgets import Constrained, shrink_budget
from playground.textbook.linear.penalties import Penalty

BUDGETS = 20
WHOLE = 1  # the grain of a budget with its solution


@dataclass(frozen=True)
class Parameters:
    penalty: str = choice(
        "lasso",
        "Penalty",
        {"lasso": "lasso (L1)", "ridge": "ridge (L2)", "elastic-net": "elastic net"},
        aliases={"l1": "lasso", "l2": "ridge", "elasticnet": "elastic-net"},
        help="The lasso limits Σ|θ|, ridge limits Σθ², and the elastic net a mix of the two.",
    )
    l1_ratio: float = number(
        0.9,
        "L1 ratio",
        0,
        1,
        percent=True,
        when={"penalty": ("elastic-net",)},
        help="With ratio r, the penalty is r Σ|θ| + (1 − r) Σθ² / 2.",
    )
    budget: float = number(
        0.4,
        "Final size of the region",
        0.02,
        0.98,
        percent=True,
        help="How far the constraint region shrinks. "
        "At 100% it is just large enough to contain the least-squares weights.",
    )
    compare: bool = flag(
        True, "Compare L1 with L2", help="Also show ridge for comparison, or the lasso if the penalty is ridge."
    )
    second_term: str = choice(
        "square",
        "Second term",
        {"square": "x²", "cube": "x³ (correlated with x)"},
        help="With one feature, the second term is this power of its z-score. With two features, each is one term.",
    )


class Line(Pseudocode):
    FIT = "standardise; fit θ by least squares"
    SHRINK = "shrink the budget t"
    SOLVE = "θ = the least MSE with penalty(θ) ≤ t"


def penalties_of(parameters: Parameters) -> dict[str, Penalty]:
    """The chosen one comes first."""
    ratio, chosen = parameters.l1_ratio, parameters.penalty.replace("-", " ")
    known = {"lasso": Penalty(l1=1), "ridge": Penalty(l2=1), "elastic net": Penalty(ratio, (1 - ratio) / 2)}
    rival = "lasso" if chosen == "ridge" else "ridge"
    return {name: known[name] for name in ([chosen, rival] if parameters.compare else [chosen])}


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    terms = Terms.of(data, power=2 if parameters.second_term == "square" else 3)
    factors, penalties = np.linspace(1, parameters.budget, BUDGETS + 1), penalties_of(parameters)
    fits = [story.Fit(name, penalty, 0, ()) for name, penalty in penalties.items()]
    runs = [shrink_budget(terms.X, terms.y, penalty, factors[1:]) for penalty in penalties.values()]
    for events in zip(*runs, strict=True):
        fits = list(map(story.Fit.after, fits, events))
        now, model = story.Progress(terms, factors, fits), TwoWeights(terms, fits[0].theta)
        metrics = {"weights": int(np.count_nonzero(model.theta))}
        if not isinstance(events[0], Constrained):
            yield Step(story.tell_shrunk(now), Line.SHRINK, model, metrics)
        elif not now.solved:
            yield Step(story.tell_least_squares(now), Line.FIT, model, metrics, WHOLE)
        else:
            tell = story.tell_result if now.solved == BUDGETS else story.tell_solved
            yield Step(tell(now), Line.SOLVE, model, metrics, WHOLE)
    return "solved"


REGULARISATION = Algorithm(
    id="regularisation",
    title="Regularisation: L1 and L2",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=narrate,
    code=(shrink_budget,),
    pseudocode=Line.texts(),
    grains=("calculation", "budget"),
    opening_grain=WHOLE,
    setup_stops=1,
    metrics={"weights": "non-zero weights"},
    plotted_only=("weights",),
    uses_distances=False,
    main_picture=story.PICTURE,
    works=Example(
        braking,
        "One term adds little to the fit. "
        "The lasso's constraint region has corners on the axes, so that term's weight becomes exactly 0.",
    ),
    fails=Example(
        two_legs,
        "Two correlated features are equally useful. "
        "The lasso keeps only one, and noise decides which. Ridge keeps both.",
    ),
)
