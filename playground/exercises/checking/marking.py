"""Marks a student's functions against the textbook. The run goes on with the textbook's own values, so a wrong
function never spoils the arguments of the next."""

from pathlib import Path
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.data.arrays import from_arrays
from playground.engine.scene import Scene
from playground.engine.timeline.training import prepare
from playground.exercises.checking.results import FileResult, FunctionResult
from playground.exercises.tables import unscaled_scene
from playground.labs import PREFIX
from playground.labs.comparing import Asker
from playground.labs.lab import Case, Lab
from playground.labs.splicing import spliced
from playground.labs.student import Mistake, StudentFile


def mark(lab: Lab, path: Path, source: str) -> FileResult:
    """Runs the source in this process."""
    try:
        student = StudentFile.run(path, source)
    except Mistake as mistake:
        return FileResult(lab.id, error=str(mistake))
    failed: dict[str, FunctionResult] = {}
    for case in lab.cases:
        _mark_on(case, lab, student, failed)
    return FileResult(lab.id, [failed.get(each.name, FunctionResult(each.name, True)) for each in lab.functions])


def scene_of(lab: Lab, case: Case) -> Scene:
    return unscaled_scene(from_arrays(case.X, case.y), PREFIX + lab.id, case.parameters)


def _mark_on(case: Case, lab: Lab, student: StudentFile, failed: dict[str, FunctionResult]) -> None:
    training = prepare(scene_of(lab, case))
    asker = Asker(student, training.data, training.parameters)
    step = 1

    def hook(index: int, value: Any, variables: dict[str, Any]) -> Any:
        function = lab.functions[index]
        if function.name not in failed and step > lab.setup_steps:
            try:
                _, difference = asker.ask(function, value, variables)
                message = f"step {step}: {difference.text}" if difference else ""
            except Mistake as mistake:
                message = str(mistake)
            if message:
                failed[function.name] = FunctionResult(function.name, False, case.name, message)
        return value

    with spliced(lab, hook):
        for _ in find(lab.id).steps(training.data, training.parameters, np.random.default_rng(0)):
            step += 1
