"""The stages that can be switched on before any algorithm, in the order in which they run."""

from dataclasses import dataclass

import numpy as np

from playground.core.binning import Binner
from playground.core.imputation import Imputer
from playground.core.parameters import choice, integer, number
from playground.data.stages import Features, Scaler, Stage, augment
from playground.textbook.arrays import Array

OFF = {"none": "off"}
IMPUTATIONS = {
    "drop": "drop rows",
    "mean": "mean",
    "median": "median",
    "mode": "mode",
    "category": "own category",
    "predicted": "k-NN",
}
AUGMENTATIONS = {"bootstrap": "bootstrap", "subsample": "subsample", "jitter": "jitter"}
BINNINGS = {"uniform": "equal width", "quantile": "equal frequency", "kmeans": "k-means"}
SCALINGS = {"z-score": "z-score", "min-max": "min-max"}


@dataclass(frozen=True)
class Preparation:
    imputation: str = choice("none", "Imputation", OFF | IMPUTATIONS, help="How to fill in missing values.")
    augmentation: str = choice(
        "none", "Augmentation", OFF | AUGMENTATIONS, help="Resample or add to the training rows."
    )
    share: float = number(0.5, "Sample fraction", 0.01, 1, percent=True, when={"augmentation": ("subsample",)})
    spread: float = number(0.1, "Noise, in σ", 0, 1, when={"augmentation": ("jitter",)})
    binning: str = choice(
        "none", "Binning", OFF | BINNINGS, help="Discretisation: turn each numeric feature into ordered bins."
    )
    n_bins: int = integer(4, "Bins", 2, 12, limits=(2, 30), when={"binning": tuple(BINNINGS)})
    scaling: str = choice(
        "auto",
        "Scaling",
        {"auto": "auto"} | OFF | SCALINGS,
        help="Standardise the numeric features, or normalise them to 0–1. It starts on for gradient descent.",
    )


@dataclass(frozen=True, eq=False)
class Pipeline(Stage):
    """Fitted stages, applied in turn."""

    stages: tuple[Stage, ...]

    def apply(self, X: Array) -> Array:
        for stage in self.stages:
            X = stage.apply(X)
        return X

    def restore(self, X: Array) -> Array:
        for stage in reversed(self.stages):
            X = stage.restore(X)
        return X

    def describe(self, features: Features) -> Features:
        for stage in self.stages:
            features = stage.describe(features)
        return features

    def edges(self, feature: int) -> Array:
        # Only binning has edges, and no stage before it changes the units.
        return np.concatenate([np.empty(0), *(stage.edges(feature) for stage in self.stages)])


def fit(X: Array, features: Features, settings: Preparation, rng: np.random.Generator) -> tuple[Pipeline, Array, Array]:
    """Fit the stages to training rows.

    Returns the pipeline, the row of X that each training point comes from, and those points in original units.
    """
    stages: list[Stage] = []
    source = np.arange(len(X))
    if settings.imputation not in ("none", "drop"):
        stages.append(Imputer(X, features, settings.imputation))
        X = stages[-1].apply(X)
    if settings.augmentation != "none":
        source, X = augment(X, features, settings.augmentation, settings.share, settings.spread, rng)
    if settings.binning != "none":
        stages.append(Binner.fit(X, features, settings.binning, settings.n_bins))
    elif settings.scaling in SCALINGS:  # bins have no units left to scale
        stages.append(Scaler.fit(X, features, settings.scaling))
    return Pipeline(tuple(stages)), source, X
