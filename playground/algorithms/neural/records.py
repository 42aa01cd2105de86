"""What training keeps of each step, so that its story can be told later."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from playground.algorithms.neural.network import Network, Pass, Place
from playground.algorithms.neural.settings import Settings
from playground.core.algorithm import Data
from playground.core.models import Model, winners
from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import Optimiser


@dataclass(frozen=True, eq=False)
class Problem:
    """`targets` has a column for each output neuron. A regressor's value is `origin` + `unit` × its output.

    `train` and `validation` index the rows of `data`.
    """

    data: Data
    settings: Settings
    targets: Array
    model_of: Callable[[Network], Model]
    train: Array
    validation: Array
    origin: float = 0
    unit: float = 1

    def loss(self, network: Network, rows: Array) -> float:
        return network.loss(self.data.X[rows], self.targets[rows])


@dataclass(frozen=True, eq=False)
class State:
    """The network at one moment. The clock ticks after each update and at the end of each epoch.

    `replaced` holds the former values of the weights that the user set at this moment.
    """

    problem: Problem
    network: Network
    moment: int = 0
    replaced: Mapping[Place, float] = field(default_factory=dict)

    @cached_property
    def model(self) -> Model:
        return self.problem.model_of(self.network)

    @cached_property
    def loss(self) -> float:
        """On the rows that it learns from."""
        return self.problem.loss(self.network, self.problem.train)

    def then(self, network: Network) -> "State":
        return State(self.problem, network, self.moment + 1).edited()

    def edited(self) -> "State":
        """With the user's edits of this moment. One whose neuron has gone, along with its class, is passed over."""
        state = self
        for moment, layer, source, neuron, value in self.problem.settings.weight_edits:
            if moment == self.moment and self.network.has(place := (int(layer), int(source), int(neuron))):
                replaced = {**state.replaced, place: self.network.weight(place)}
                state = replace(state, network=state.network.with_weight(place, value), replaced=replaced)
        return state


@dataclass(frozen=True, eq=False)
class Worked:
    """One example's way through the network and back: the numbers of a `Pass`, each layer's as a flat array."""

    state: State
    row: int
    sums: Sequence[Array]
    values: Sequence[Array]
    kept: Sequence[Array]
    deltas: Sequence[Array]
    loss: float

    @staticmethod
    def hardest(state: State, rows: Array, forward: Pass, deltas: Sequence[Array]) -> "Worked":
        """The batch's example with the largest loss, which has the most to teach."""
        losses = state.network.output.loss(forward.sums[-1], state.problem.targets[rows])
        i = winners(losses)
        parts = (forward.sums, forward.values, forward.kept, deltas)
        sums, values, kept, own_deltas = ([layer[i].copy() for layer in part] for part in parts)
        return Worked(state, int(rows[i]), sums, values, kept, own_deltas, float(losses[i]))


@dataclass(frozen=True, eq=False)
class Update:
    rows: Array
    rate: float
    optimiser: Optimiser
    before: State
    after: Network
