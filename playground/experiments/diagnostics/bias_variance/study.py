"""The models that each complexity has given so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.core.algorithm import Data
from playground.experiments.diagnostics.bias_variance.averages import Average, Votes
from playground.experiments.diagnostics.bias_variance.complexity import Complexities
from playground.experiments.diagnostics.bias_variance.training_set_sampler import Sampler
from playground.experiments.shared.fold_scoring import NO_ROWS
from playground.experiments.shared.trials import parts
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.bias_variance import (
    Terms,
    decompose,
    least_error,
    squared_bias,
    variance,
)

HUGE = 1e100  # a diverged model's predictions could not be squared


@dataclass(frozen=True, eq=False)
class Resampled:
    """The models of one setting so far. `step` is the index of the step that sums them up."""

    index: int
    models: tuple[Any, ...]
    predictions: tuple[Array, ...]  # each (m, width)
    targets: Array  # (m, repeats, width)
    step: int

    @cached_property
    def terms(self) -> Terms:
        return decompose(np.array(self.predictions), self.targets)


@dataclass(frozen=True, eq=False)
class Study:
    data: Data
    sampler: Sampler
    complexities: Complexities
    trials: tuple[Resampled, ...] = ()

    @property
    def bias_name(self) -> str:
        return "bias²" if self.sampler.fresh else "bias² + noise"

    @property
    def curved(self) -> bool:
        return not self.data.classes and len(self.data.features) == 1 and not self.data.features[0].categorical

    def with_trial(self, trial: Resampled) -> "Study":
        return replace(self, trials=(*self.trials, trial))

    def best(self) -> Resampled:
        return self.trials[least_error([each.terms for each in self.trials], ties.magnitude(self.sampler.Y_test))]

    def metrics(self, trial: Resampled) -> dict[str, float]:
        """Without the other `terms`, which take longer and are wanted only if the step is shown."""
        predictions, bias = np.array(trial.predictions), "bias" if self.sampler.fresh else "bias_and_noise"
        return {bias: squared_bias(predictions, trial.targets), "variance": variance(predictions, trial.targets)}

    def parts(self, trained: Array | None = None) -> Array:
        """By default every row that a sample may draw counts as trained on. Fresh samples use none of the table."""
        if self.sampler.tested is None:
            return parts(self.data, NO_ROWS, NO_ROWS)
        return parts(self.data, np.arange(len(self.data.X)) if trained is None else trained, self.sampler.tested)

    def average(self, trial: Resampled) -> Average | Votes:
        return Votes(trial.models, self.data.classes) if self.data.classes else Average(trial.models)
