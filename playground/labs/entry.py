"""The entry that a student's file drives: the built-in narrator, with a verdict on every step."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field, make_dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from playground.core.algorithm import Algorithm, Data
from playground.core.parameters import specs
from playground.core.step import Step, Steps, Story, Telling
from playground.data.words import are_counts
from playground.errors import InputError, Offer
from playground.labs import PREFIX
from playground.labs.comparing import Asker
from playground.labs.lab import Difference, Lab
from playground.labs.splicing import spliced
from playground.labs.student import Mistake, StudentFile

MOST_WRONG_STEPS = 5_000  # wrong answers may never lead to an end
STUCK = "the run cannot go on from your answers"


def without_file(lab: Lab, built_in: Algorithm) -> Algorithm:
    """All that the window holds of a lab, and all that a scene gets by naming one."""
    reason = "This scene is of a lab, and no lab file is open. Use Exercises ▸ Open a lab, or --plugin and the file."
    return replace(
        built_in,
        id=PREFIX + lab.id,
        title=f"{built_in.title} lab",
        parameters=_with_defaults(lab, built_in.parameters),
        steps=partial(_refuse, reason, _way_out(lab)),
        twin=None,
        opening_grain=0,  # the one that a difference's step is counted in
        row_limit=min(built_in.row_limit, lab.row_limit),
    )


def driven_by(path: Path, source: str, lab: Lab, built_in: Algorithm) -> Algorithm:
    """Runs the source. If that fails the entry says why, so that the verdict on an earlier version does not stay."""
    entry = replace(without_file(lab, built_in), title=f"{path.name}: {built_in.title}")
    try:
        student = StudentFile.run(path, source)
    except Mistake as mistake:
        return replace(entry, steps=partial(_refuse, _sentence(str(mistake)), None))

    def steps(data: Data, parameters: Any, rng: np.random.Generator) -> Steps:
        _check_covered(lab, data, parameters)
        return _narrated(Attempt(lab, Asker(student, data, parameters)), built_in.steps(data, parameters, rng))

    written: list[Any] = [student.names.get(function.name) for function in lab.functions]
    code = [each for each in written if inspect.isfunction(each) and each.__code__.co_filename == str(path)]
    return replace(entry, steps=steps, code=code or built_in.code)


def _refuse(reason: str, offer: Offer | None, *_: Any) -> Steps:
    raise InputError(reason, offer)


def _way_out(lab: Lab) -> Offer:
    return Offer("Use the built-in entry", {"algorithm": lab.id})


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _with_defaults(lab: Lab, parameters: type) -> type:
    changed = {name: replace(specs(parameters)[name], default=values[0]) for name, values in lab.covers.items()}
    declared = [(name, Any, field(default=spec.default, metadata={"spec": spec})) for name, spec in changed.items()]
    return make_dataclass("Parameters", declared, bases=(parameters,), frozen=True)


def _check_covered(lab: Lab, data: Data, parameters: Any) -> None:
    declared = specs(parameters)
    for name, values in lab.covers.items():
        if getattr(parameters, name) not in values and declared[name].applies(parameters):
            others = {each: getattr(parameters, each) for each in declared if each != name}
            kept = {each: value for each, value in others.items() if value != declared[each].default}
            raise InputError(
                f"This lab does not cover that setting of “{declared[name].label}” ({name}).",
                Offer("Reset it", {"parameters": kept}),
            )
    if are_counts(data.features) or np.isnan(data.X).any():
        raise InputError("This lab does not cover word counts or missing values.", _way_out(lab))
    if not lab.accepts_categories and any(feature.categorical for feature in data.features):
        raise InputError("This lab covers only features that are numbers.", _way_out(lab))


@dataclass(eq=False)
class Attempt:
    """One run with the student's functions. Steps count from 1.

    step: the one being computed, or None while a drawing looks ahead of the run.
    """

    lab: Lab
    asker: Asker
    step: int | None = None
    finished: bool = False
    difference: Difference | None = None
    differs_at: int | None = None
    stopped_by: str = ""

    def hook(self, index: int, value: Any, variables: dict[str, Any]) -> Any:
        if self.step is not None and self.step <= self.lab.setup_steps:
            return value
        function = self.lab.functions[index]
        try:
            value, difference = self.asker.ask(function, value, variables)
        except Mistake as mistake:
            self.stop(str(mistake))
            raise
        if difference and not self.difference:
            text = f"First difference, in {function.name}(), {self._now}: {difference.text}."
            self.difference, self.differs_at = replace(difference, text=text), self.step
        return value

    @property
    def _now(self) -> str:
        return f"at step {self.step}" if self.step else "further on"

    def stop(self, reason: str) -> None:
        self.stopped_by = self.stopped_by or _sentence(f"Stopped {self._now}: {reason}")

    @property
    def faults(self) -> list[str]:
        return [text for text in (self.difference and self.difference.text, self.stopped_by) if text]

    def agreement(self) -> str:
        if not self.finished:
            return "No difference from the reference so far."
        names = [function.name for function in self.lab.functions]
        used, unused = ([name for name in names if (name in self.asker.used) is wanted] for wanted in (True, False))
        agrees = f"Every step agrees with the reference on these points: {_called(used)}." if used else ""
        return f"{agrees} Not used in this run: {_called(unused)}.".strip() if unused else agrees


def _called(names: Sequence[str]) -> str:
    return ", ".join(f"{name}()" for name in names)


def _narrated(attempt: Attempt, steps: Steps) -> Steps:
    last, number = None, 0
    while True:
        attempt.step = number = number + 1
        try:
            with spliced(attempt.lab, attempt.hook), np.errstate(all="ignore"):
                last = next(steps)
        except StopIteration as end:
            if attempt.stopped_by:
                break
            attempt.finished = True
            return end.value
        except Exception:
            if not attempt.faults:
                raise
            attempt.stop(STUCK)  # a narrator relies on what right answers guarantee
            break
        finally:
            attempt.step = None
        yield replace(last, told=partial(_told, attempt, last, number))
        if attempt.difference and number >= (attempt.differs_at or 0) + MOST_WRONG_STEPS:
            attempt.step = number = number + 1
            attempt.stop("with your answers the run has still not ended")
            break
    if last is None:
        raise InputError(" ".join(attempt.faults))
    yield replace(last, told=partial(_told, attempt, last, number, stopped=True))
    return "cut short"


def _told(attempt: Attempt, step: Step, number: int, stopped: bool = False) -> Telling:
    """The verdict is the whole run's, as far as that has been computed when the step is shown."""
    try:
        with np.errstate(all="ignore"):
            story = step.story
    except Exception:
        if not attempt.faults:
            raise
        story = Story("This step cannot be drawn from your answers.")
    difference, first = attempt.difference, attempt.differs_at or 1
    differs = difference is not None and number >= first
    if differs or stopped:  # the narrator's arithmetic would not be true of these numbers
        story = replace(story, formula=(), working=None, question=None)
    if difference and differs:
        caption = difference.text if number == attempt.differs_at else story.caption
        story = replace(story, caption=caption, marks=[*story.marks, *difference.marks])
    if stopped:
        story = replace(story, caption=attempt.stopped_by)
    yield story.caption
    return replace(story, alerts=attempt.faults, notes=() if attempt.faults else (attempt.agreement(),))
