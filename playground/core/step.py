"""A step of an algorithm: its state, and the story told about it."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import TYPE_CHECKING, Literal, ParamSpec

from playground.core.charts import Chart, Table
from playground.core.marks import Mark
from playground.core.plane import Plane
from playground.core.questions import Question
from playground.errors import Offer
from playground.textbook.arrays import Array

if TYPE_CHECKING:
    from playground.core.models import Model

Arguments = ParamSpec("Arguments")
# What the engine draws unasked: the model's regions or curve, crosses on its mistakes, residuals, the points' classes,
# the points themselves, and the headline figures.
Layer = Literal["model", "mistakes", "residuals", "classes", "points", "figures"]
NO_GROUP = -1
TRAINED, TESTED, IDLE, VALIDATED = 0, 1, 2, 3
PART_NAMES = {TRAINED: "train", VALIDATED: "validation", TESTED: "test"}


@dataclass(frozen=True)
class Prompt:
    """The run waits for a class for one training row. The `changes` parameter gets a row of the step's moment,
    the table's id for that row, and the class."""

    parameter: str
    row: int


@dataclass(frozen=True, eq=False)
class Story:
    """What is said and drawn.

    `formula` is LaTeX, one string a line. Keep users' text, such as column names, out of it.
    `groups` colours each training row by its cluster. `values` holds numbers for each training row, shown on hover.
    `sizes` are the training rows' weights, which their points' areas follow. `question` is what this step answers.
    The first chart comes to the front, unless `chart_first` is False: then the metric curves do.
    """

    caption: str
    formula: Sequence[str] = ()
    marks: Sequence[Mark] = ()
    charts: Sequence[Chart] = ()
    groups: Array | None = None
    values: Mapping[str, Array] = field(default_factory=dict)
    chart_first: bool = True
    group_name: str = "cluster"
    sizes: Array | None = None
    size_name: str = "weight"
    question: Question | None = None
    memberships: Array | None = None  # (n, groups): each point is a pie, or in a crowd a blend, of these shares
    membership_name: str = field(default="membership", kw_only=True)  # in the legend
    labels: Array | None = None  # (n,): the classes that the points are drawn as, if not their own
    moved: Array | None = None  # (n, d): where the points are drawn, if not where they are; they glide there
    filled: Array | None = None  # (n, d): with its missing cells filled so far, which gives such a row its place
    plane: Plane | None = None  # takes the place of the table's canvas
    prompt: Prompt | None = None
    offer: tuple[str, Offer] | None = None  # a line on the canvas, with its button
    omits: Sequence[Layer] = ()
    shading: tuple[str, Array] | None = None  # a named value for each training row, which colours its point
    working: Callable[[], Sequence[Table]] | None = None  # the calculation by hand; called only on small data
    notes: Sequence[str] = ()  # lines on the canvas
    alerts: Sequence[str] = ()  # those that say what is wrong


# A story told in two parts: it yields its caption, and only then draws and returns the Story.
Telling = Generator[str, None, Story]
Teller = Callable[[], Story | Telling]


def told_later(tell: Callable[Arguments, Story | Telling]) -> Callable[Arguments, Teller]:
    """Puts off a story until its step is shown; most steps of a long run never are.

    The arguments are kept as they are, so the algorithm must not change them afterwards.
    A function that yields its caption is run no further when only the caption is wanted.
    """

    @wraps(tell)
    def later(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Teller:
        return partial(tell, *args, **kwargs)

    return later


def in_full(told: Story | Telling) -> Story:
    if isinstance(told, Story):
        return told
    try:
        while True:
            next(told)
    except StopIteration as end:
        return end.value


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    """`line` is a member of the entry's `Pseudocode`, or a line's number from 1.

    `grain` is the coarsest of the algorithm's grains that stops here.

    `moment` is the time on the algorithm's own clock, such as the next epoch's number, from which a change to
    a parameter in mid-run would hold. An experiment's `parts` say for each row whether this step's model was
    TRAINED, is VALIDATED or is TESTED on it, or whether it is IDLE; the canvas and the scores follow them.
    A fold is VALIDATED. Only rows that were held out for the final score are TESTED.
    """

    told: str | Story | Teller
    line: int = 0
    model: Model | None = None
    metrics: Mapping[str, float] = field(default_factory=dict)
    grain: int = 0
    moment: int = 0
    parts: Array | None = None

    @property
    def story(self) -> Story:
        if isinstance(self.told, str):
            return Story(self.told)
        return in_full(self.told() if callable(self.told) else self.told)

    @property
    def caption(self) -> str:
        told = self.told() if callable(self.told) else self.told
        if isinstance(told, str):
            return told
        return told.caption if isinstance(told, Story) else next(told)


# An algorithm yields steps, and may return a word or two on how it ended.
Steps = Generator[Step, None, str | None]
