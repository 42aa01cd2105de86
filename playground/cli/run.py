"""`playground run`."""

import argparse

from playground.cli.reporting import report
from playground.cli.scene_options import notes_on, scene_of
from playground.engine.run import LAST, Position, Run
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from playground.wording import num


def act(options: argparse.Namespace) -> None:
    scene = scene_of(options)
    result = Run(scene).advance()
    if options.save:
        files.save(options.save, Bookmark(scene, Position(LAST)))
    steps = [
        {"caption": step.caption, "metrics": {name: float(value) for name, value in step.metrics.items()}}
        for step in result
    ]
    metrics = {name: float(value) for name, value in result.metrics.items()}
    lines = [f"{number:>5}  {step['caption']}" for number, step in enumerate(steps, 1)]
    overall = {name: value for name, value in metrics.items() if "[" not in name}  # each class's are left to --json
    lines += [f"outcome: {result.outcome}", *(f"{name}: {num(value)}" for name, value in overall.items())]
    content = {"steps": steps, "outcome": result.outcome, "metrics": metrics, "predictions": result.predictions}
    report(options, content, lines, notes_on(result, options))
