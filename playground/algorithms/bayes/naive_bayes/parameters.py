"""The settings of naive Bayes, and what they come to on a given table."""

from dataclasses import asdict, dataclass

import numpy as np

from playground.algorithms.bayes.naive_bayes.factors import MOST_VALUES
from playground.algorithms.bayes.naive_bayes.model import OF_COUNTS
from playground.algorithms.shared.queries import query_parameter, unlabelled_parameter
from playground.algorithms.shared.texts import Texts
from playground.core.algorithm import Data
from playground.core.parameters import choice, integer, number, specs
from playground.data.dataset import MAX_MAGNITUDE, MAX_ROWS
from playground.data.stages import known
from playground.data.words import are_counts
from playground.errors import InputError, Offer

MOST_MADE_UP = 8  # messages
COUNTED = ("auto", "categorical", "bernoulli", "multinomial", "complement")
GENERATIVE = ("auto", "gaussian", "categorical", "bernoulli", "multinomial")


@dataclass(frozen=True)
class Parameters:
    likelihood: str = choice(
        "auto",
        "Likelihood",
        {
            "auto": "auto",
            "gaussian": "Gaussian",
            "categorical": "categorical",
            "bernoulli": "Bernoulli",
            "multinomial": "multinomial",
            "complement": "complement",
        },
        help="Auto uses a Gaussian for numbers, a frequency table for categories, and a multinomial for word counts.",
    )
    smoothing: str = choice(
        "laplace",
        "Smoothing",
        {"none": "none", "epsilon": "ε in place of 0", "laplace": "Laplace: add α", "m-estimate": "m-estimate"},
        unswept=("m-estimate",),
        help="Without smoothing, a value never seen with a class gives that class a probability of 0.",
        when={"likelihood": COUNTED},
    )
    alpha: float = number(
        1, "α · pseudocount", 0, 10, limits=(0, 1e6), when={"likelihood": COUNTED, "smoothing": ("laplace",)}
    )
    m: float = number(
        3,
        "m · equivalent sample size",
        0,
        20,
        limits=(0, 1e6),
        help="The estimate is (count + m p) / (total + m), where p = 1 / (number of values).",
        when={"likelihood": COUNTED, "smoothing": ("m-estimate",)},
    )
    epsilon: float = number(
        0.001,
        "ε · in place of 0",
        1e-6,
        0.1,
        limits=(1e-30, 1),
        log=True,
        when={"likelihood": COUNTED, "smoothing": ("epsilon",)},
    )
    var_smoothing: float = number(
        1e-9,
        "Variance smoothing",
        1e-12,
        1,
        log=True,
        help="Added to every variance, as a share of the largest variance of any feature.",
        when={"likelihood": ("auto", "gaussian")},
    )
    ddof: int = integer(
        0,
        "Variance divisor: n −",
        0,
        1,
        slider=False,
        help="0 is maximum likelihood, as in scikit-learn. 1 is the sample variance, as in most books.",
        when={"likelihood": ("auto", "gaussian")},
    )
    binarize: float | None = number(
        None,
        "Binarise threshold",
        -5,
        5,
        limits=(-MAX_MAGNITUDE, MAX_MAGNITUDE),
        off="mean",
        slider=False,
        when={"likelihood": ("bernoulli",)},
    )
    n_bins: int = integer(
        4,
        "Bins",
        2,
        20,
        help="A numeric feature with over 20 values is cut into this many bins of equal width.",
        when={"likelihood": ("categorical",)},
    )
    n_samples: int = integer(
        90,
        "Points to generate",
        0,
        500,
        help="How many new points to sample from the trained model.",
        when={"likelihood": GENERATIVE},
    )
    example: int | None = integer(
        None,
        "Work out row",
        1,
        15,
        limits=(1, MAX_ROWS),
        off="auto",
        slider=False,
        help="The number of the row whose calculation is shown: a training row or an unlabelled row.",
    )
    query: tuple[tuple[float, ...], ...] = query_parameter()
    work_out_unlabelled: bool = unlabelled_parameter()


def kind_of(data: Data, parameters: Parameters) -> str:
    counted = parameters.likelihood == "auto" and are_counts(data.features) and not (data.X < 0).any()
    return "multinomial" if counted else parameters.likelihood


def gaussian_features(data: Data, kind: str) -> set[int]:
    by_kind = {j for j, feature in enumerate(data.features) if kind == "auto" and not feature.categorical}
    return set(range(len(data.features))) if kind == "gaussian" else by_kind


def check(data: Data, parameters: Parameters) -> None:
    kind, wanted = kind_of(data, parameters), parameters.example
    for feature, column in zip(data.features, data.X.T, strict=True):
        if feature.kind == "nominal" and len(feature.levels) > 2 and kind not in ("auto", "categorical"):
            raise InputError(f"This likelihood needs numbers, but {feature.name!r} has categories. Use categorical.")
        if kind in OF_COUNTS and (column < 0).any():
            raise InputError(f"This likelihood is for counts, but {feature.name!r} goes below 0. Use Gaussian.")
    if wanted is not None and wanted - 1 not in (*data.rows, *data.query_rows):
        raise InputError(f"Row {wanted} is not a training row. Choose another to work out, or hold out no rows.")


def offer_to_count(data: Data, parameters: Parameters) -> tuple[str, Offer] | None:
    """An exercise's columns of 0 and 1 are categories."""
    gaussian = sorted(gaussian_features(data, kind_of(data, parameters)))
    if parameters.likelihood != "auto" or not gaussian or not np.isin(known(data.X[:, gaussian].ravel()), (0, 1)).all():
        return None
    changes = {"parameters": asdict(parameters) | {"likelihood": "categorical"}}
    return "Columns of 0 and 1 get Gaussians.", Offer("Count them instead", changes)


def unused(data: Data, parameters: Parameters) -> str:
    """A remark on the settings that were changed, but that these columns have no use for."""
    gaussian, declared = gaussian_features(data, kind_of(data, parameters)), specs(parameters)
    numbers = [column for feature, column in zip(data.features, data.X.T, strict=True) if not feature.categorical]

    def changed(*names: str) -> bool:
        return any(
            getattr(parameters, name) != declared[name].default and declared[name].applies(parameters) for name in names
        )

    remark = ""
    if changed("smoothing", "alpha", "m", "epsilon") and len(gaussian) == len(data.features):
        remark += " Nothing is counted, so no count is smoothed."
        remark += " The categorical likelihood counts 0s and 1s." * bool(offer_to_count(data, parameters))
    if changed("var_smoothing") and not gaussian:
        remark += " No column gets a Gaussian, so there is no variance to add to."
    elif changed("ddof") and not gaussian:
        remark += " No column gets a Gaussian, so there is no variance to estimate."
    if changed("binarize") and not numbers:
        remark += " No column is a number, so none is cut in two."
    if changed("n_bins") and all(len(np.unique(known(column))) <= MOST_VALUES for column in numbers):
        remark += f" No column has over {MOST_VALUES} different numbers, so none is cut into ranges."
    if changed("n_samples") and parameters.n_samples > MOST_MADE_UP and Texts.of(data):
        remark += f" Only {MOST_MADE_UP} messages will be made up."
    return remark
