"""An exercise as plain data: a scene, what is given, and the questions on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from playground.core.charts import Table
from playground.core.charts.diagram import Diagram
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.scenes.documents.givens import data_table
from playground.scenes.documents.tables import table_html


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    """All of its text is plain, and none but `hint` and `slips` may give an answer away, even an earlier one.

    step: the index of the step of the scene's run that gives the answer. Practice waits at the step of the
        last question before it, and then plays on to this one.
    given_away_at: an earlier step from which the answer could be read off, and which therefore waits for it too.
    given: what the text names that the scene does not, such as a threshold or a row, for a grader.
    slips: for each usual mistake, a sentence that names it, and the answer that it leads to.
    """

    name: str
    text: str
    answer: Any
    hint: str
    step: int
    given_away_at: int | None = None
    given: Mapping[str, str | float] = field(default_factory=dict)
    slips: Mapping[str, Any] = field(default_factory=dict)

    @property
    def withheld_from(self) -> int:
        return self.step if self.given_away_at is None else self.given_away_at


@dataclass(frozen=True, eq=False, kw_only=True)
class Numbers(Question):
    """The answer is a number, a list with a number for each of `columns`, or such a list for each of `rows`.

    Each may be off by `tolerance`. Arrays, as the answer or a slip's, become lists.
    """

    columns: Sequence[str] = ()
    rows: Sequence[str] = ()
    tolerance: float = 0.01

    def __post_init__(self) -> None:
        object.__setattr__(self, "answer", np.asarray(self.answer).tolist())
        object.__setattr__(self, "slips", {text: np.asarray(answer).tolist() for text, answer in self.slips.items()})


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Question):
    """The answer is one of `options`. An option that is a row's name can be clicked on the canvas."""

    options: Sequence[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection(Question):
    """The answer is a list of one or more of `options`, in their order."""

    options: Sequence[str]


@dataclass(frozen=True, eq=False)
class Exercise:
    """`text`, the scene's table and the `givens` hold all that a student needs. The scene's run is the solution."""

    text: str
    scene: Scene
    questions: Sequence[Question]
    givens: Sequence[Table] = ()
    title: str = ""  # its topic's, which `generate` fills in
    network: Diagram | None = None  # with its given weights, to show instead of the points
    # If the run does much that nobody would by hand, a written solution has only these and the answering steps.
    key_steps: Sequence[int] | None = None

    @property
    def tables(self) -> list[Table]:
        """The data's, and then the `givens`."""
        data = self.scene.data
        return [data_table(data, data.columns, range(len(data))), *self.givens]

    @property
    def answering_steps(self) -> set[int]:
        return {question.step for question in self.questions}

    @property
    def last_step(self) -> int:
        return max(self.answering_steps)

    def solve(self) -> Run:
        """As far as the last answer."""
        run = Run(self.scene)
        return run.advance(enough=lambda: len(run) > self.last_step)

    def statement_html(self) -> str:
        """Its text and its tables, escaped."""
        return f"<p>{escape(self.text)}</p>{''.join(map(table_html, self.tables))}"


@dataclass(frozen=True, eq=False)
class Topic:
    """A topic on one entry has that entry's id. `draw` gives None for numbers that would make a poor exercise.

    With `slips_must_show`, so would any with which one of the usual slips is marked right.
    """

    id: str
    title: str
    draw: Callable[[np.random.Generator], Exercise | None]
    slips_must_show: bool = False
