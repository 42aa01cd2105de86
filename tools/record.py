"""Holds every variant's steps through a change that should alter none. Saved scenes replay from their seed.

python -m tools.record save FOLDER [ID…]     before the change
python -m tools.record check FOLDER [ID…]    after it; prints what differs
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import json
import math
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np

from playground.algorithms import registry
from playground.core.algorithm import Task
from playground.core.models import Model
from playground.core.working import working_of
from playground.data import catalogue
from playground.data.dataset import drawn
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.contract import QUICK, small_scene, spread_over
from tools.variants import variants

MOST_STEPS = 3_000


def scenes(name):
    algorithm, rng = registry()[name], np.random.default_rng(0)
    tenths = rng.integers(0, 6, (18, 2)) / 10 + [2005, 0]  # full of ties
    tied = drawn("tied", tenths, rng.permutation(18) % 3, "ABC")
    for settings in variants(algorithm.parameters):
        yield f"small {settings}", small_scene(name, settings)
        if name not in QUICK:
            yield f"tied {settings}", Scene(tied, name, settings, hidden_share=0.5 * algorithm.uses_unlabelled)
    for case in ("works", "fails"):
        yield case, example_scene(name, getattr(algorithm, case))
    target = "body_mass_g" if algorithm.task is Task.REGRESS else None
    for table, data in {
        "play-tennis": catalogue.load("play-tennis"),
        "titanic": catalogue.load("titanic").with_roles(["age", "class", "sex"]),
        "penguins": catalogue.load("penguins").with_roles(
            ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"], target
        ),
    }.items():
        yield table, Scene(data, name, test_share=0.2, sample=40)


def plain(value):
    """As JSON. A long array is its shape and three sums; a model shows in what it predicts instead."""
    if isinstance(value, Model) or callable(value):
        return None
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray) and value.size > 40 and value.dtype.kind in "biuf":
        flat = np.nan_to_num(value.ravel().astype(float), nan=-7, posinf=9, neginf=-9)
        sizes = np.abs(flat)
        return [list(value.shape), sizes.sum(), np.maximum(flat, 0).sum() + sizes.sum(), sizes @ np.arange(len(flat))]
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return value if isinstance(value, str | int | float) else None


def record(scene):
    try:
        run = Run(scene)
        run.advance(enough=lambda: len(run) >= MOST_STEPS)
    except InputError as refusal:
        return str(refusal)
    viewport = Viewport(width=240, height=180).fitted(scene)
    framer = Framer(run, tuple(viewport.from_pixels(np.array([100.0, 75.0]))))
    frames = {index: framer.frame(index, viewport) for index in (len(run) // 2, len(run) - 1)}
    return plain(
        {
            "outcome": run.outcome,
            "steps": [(int(step.line), step.grain, step.moment, step.metrics) for step in run],
            "captions": {index: run[index].caption for index in spread_over(run, 60)},
            "stories": {index: (run[index].story, run[index].parts) for index in spread_over(run, 10)},
            "working": {index: working_of(run[index].story, run.training.data) for index in spread_over(run, 10)},
            "predictions": {index: run.results(run[index]) for index in spread_over(run, 5)},
            "frames": {index: (frame.probe, frame.stats, frame.pseudocode) for index, frame in frames.items()},
        }
    )


def differences(before, after, place):
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), f"{place} / {key}")
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield f"{place}: {len(before)} items, now {len(after)}"
        for index, pair in enumerate(zip(before, after, strict=False)):
            yield from differences(*pair, f"{place}[{index}]")
    elif isinstance(before, int | float) and isinstance(after, int | float):
        if not (math.isclose(before, after, rel_tol=1e-6, abs_tol=1e-9) or (math.isnan(before) and math.isnan(after))):
            yield f"{place}: {before}, now {after}"
    elif before != after:
        yield f"{place}: {before!r:.300}, now {after!r:.300}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=("save", "check"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("ids", nargs="*")
    options, changed = parser.parse_args(), 0
    options.folder.mkdir(exist_ok=True)
    for name in options.ids or registry():
        path, records = options.folder / f"{name}.json", {case: record(scene) for case, scene in scenes(name)}
        if options.action == "save":
            path.write_text(json.dumps(records))
            continue
        saved = json.loads(path.read_text())
        found = [list(differences(saved[case], records.get(case), f"  {case}")) for case in saved]
        changed += any(found)
        print(f"{name}: {sum(map(bool, found))} of {len(found)} runs differ")
        for lines in filter(None, found):
            print(*lines[:2], *[f"  and {len(lines) - 2} more"] * (len(lines) > 2), sep="\n")
    sys.exit(bool(changed))


if __name__ == "__main__":
    main()
