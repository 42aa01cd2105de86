"""`playground run`."""

import argparse
from pathlib import Path

import numpy as np

from playground.cli.outputs import check_output, check_scene_name
from playground.cli.reporting import Progress, report
from playground.cli.scene_options import notes_on, roles_of, scene_of
from playground.core.algorithm import Data
from playground.core.step import Step
from playground.core.working import MOST_ROWS, working_of
from playground.engine.scene import Scene
from playground.engine.timeline.queries import answers
from playground.engine.timeline.run import LAST, Position, Run
from playground.engine.timeline.unused_settings import unused_settings
from playground.errors import InputError
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from playground.wording import count, num

MOST_LINES = 200
MOST_ANSWERS = 20
SLICE_SECONDS = 0.2


def act(options: argparse.Namespace) -> None:
    if options.save:
        check_output(options.save, [Path(options.data), *options.plugins] if options.data else options.plugins)
        check_scene_name(options.save)
    with Progress() as progress:
        result = started(scene_of(options))
        while not result.advance(SLICE_SECONDS).finished:
            progress.show(count(len(result), "step"))
        metrics = {name: float(value) for name, value in result.metrics.items()}
        content = as_json(result, metrics, progress) | roles_of(result) if options.json else None
        lines = [] if options.json else as_lines(result, metrics)
    if options.save:
        files.save(options.save, Bookmark(result.scene, Position(LAST)))
    report(options, content, lines, [*unused_settings(result.scene), *notes_on(result, options)])


def started(scene: Scene) -> Run:
    """Where the window would offer the entry's example, a refusal says how to get it, unless --set may be at fault."""
    try:
        return Run(scene)
    except InputError as error:
        offered = error.offer.changes.get("data") if error.offer else None
        if offered is None or offered.name == scene.data.name or scene.parameters:
            raise
        raise InputError(f"{error} Without --data it runs on its own example.") from error


def as_json(result: Run, metrics: dict[str, float], progress: Progress) -> dict[str, object]:
    steps = []
    for index, step in enumerate(result):
        own_metrics = {name: float(value) for name, value in step.metrics.items()}
        steps.append({**told(step, result.training.data), "metrics": own_metrics})
        progress.show(f"caption {index + 1:,} of {len(result):,}")
    return {"steps": steps, "outcome": result.outcome, "metrics": metrics, "predictions": result.predictions}


def told(step: Step, data: Data) -> dict[str, object]:
    if len(data.X) > MOST_ROWS:
        return {"caption": step.caption, "formula": [], "tables": []}
    story = step.story
    tables = [{"title": each.title, "columns": each.header, "rows": each.rows} for each in working_of(story, data)]
    return {"caption": story.caption, "formula": story.formula, "tables": tables}


def as_lines(result: Run, metrics: dict[str, float]) -> list[str]:
    shown = printed_steps(result)
    lines = [f"{index + 1:>5}  {result[index].caption}" for index in shown]
    if len(shown) < len(result):
        lines.append(f"shown: {len(shown):,} of {len(result):,} steps; --json has them all")
    overall = {name: value for name, value in metrics.items() if "[" not in name}  # each class's are left to --json
    lines += answers(result, result[-1], MOST_ANSWERS)
    return [*lines, f"outcome: {result.outcome}", *(f"{name}: {num(value)}" for name, value in overall.items())]


def printed_steps(result: Run) -> list[int]:
    """Those of the finest step size that has few enough; else some of the coarsest, most of them early."""
    for stops in result.stops:
        if len(stops) <= MOST_LINES:
            return stops
    places = np.geomspace(1, len(stops), MOST_LINES // 2).round().astype(int) - 1
    return [stops[place] for place in np.unique(places)]
