"""Median milliseconds from an action to the finished paint, through the real window and worker.

python tests/benchmarks/speed.py [--json] [peers] [memory] [csv] [folds] [cnn] [entries] [ID…]

Offscreen at 1600×900. Each repeat has its own data or step, so nothing is left over from an earlier one.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

HOME = tempfile.TemporaryDirectory()
os.environ.update(QT_QPA_PLATFORM="offscreen", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PLAYGROUND_HOME=HOME.name)

import numpy as np  # noqa: E402
from PySide6.QtCore import QEventLoop  # noqa: E402

from playground.algorithms import registry  # noqa: E402
from playground.core.algorithm import Task  # noqa: E402
from playground.data.dataset import Recipe, drawn  # noqa: E402
from playground.data.generators import generate  # noqa: E402
from playground.engine.run import Position, Run  # noqa: E402
from playground.engine.scene import Scene, example_scene  # noqa: E402
from playground.errors import InputError  # noqa: E402
from playground.ui.app import application  # noqa: E402
from playground.ui.window import Window  # noqa: E402

RUNS = 5
CENTRES = [(0, 0), (5, 1), (2, 5), (-4, 4), (-3, -4)]
LEARNERS = {
    "logreg": ("logistic-regression", {}),
    "svm": ("svm", {"kernel": "rbf"}),
    "knn": ("knn", {"n_neighbors": 5}),
    "tree": ("decision-tree", {"max_depth": 5, "criterion": "gini"}),
}
APP = application()


def wait_until(condition):
    while not condition():
        APP.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def painted(window):
    wait_until(lambda: window.workspace.player.up_to_date)
    window.canvas.skip_glide()
    window.grab()
    assert window.workspace.player.frame.problem is None, window.workspace.player.frame.problem


def at_rest(window):
    APP.processEvents()
    wait_until(lambda: window.workspace.link.idle)
    APP.processEvents()


def opened(scene):
    window = Window(scene)
    window.resize(1600, 900)
    window.show()
    painted(window)
    return window


def median_ms(work, prepare=lambda run: None):
    times = []
    for run in range(RUNS + 1):
        given = prepare(run)
        began = time.perf_counter()
        work(given)
        times.append(time.perf_counter() - began)
    return round(1000 * statistics.median(times[1:]), 1)


def blobs(size):
    from sklearn.datasets import make_blobs

    return drawn("Blobs", make_blobs(size, centers=CENTRES, random_state=0)[0], np.full(size, -1))


def kmeans_step(size):
    """The worker is kept from looking ahead, so each half iteration is computed while the clock runs."""
    window = opened(Scene(blobs(size), "kmeans", {"n_clusters": 5}))
    player = window.workspace.player
    player.looks_ahead = False

    def prepare(run):
        window.document.change("New seed", seed=run + 1)
        player.go(Position(1 + run % 2))
        at_rest(window)
        return player.frame.index

    def step(index):
        window.commands["forward"].trigger()
        painted(window)
        assert player.frame.index == index + 1

    result = median_ms(step, prepare)
    window.close()
    return result


def final_boundary(algorithm, parameters, size):
    from sklearn.datasets import make_moons

    window = opened(Scene(generate(Recipe("moons")), algorithm, parameters))
    window.workspace.player.last()

    def prepare(run):
        at_rest(window)
        return drawn(f"Moons {run}", *make_moons(size, noise=0.25, random_state=run))

    def refit(data):
        window.document.load_scene("Open", replace(window.document.scene, data=data))
        painted(window)
        assert window.workspace.player.finished

    result = median_ms(refit, prepare)
    window.close()
    return result


def peers():
    launch = [sys.executable, __file__, "first-paint"]
    times = {"start": median_ms(lambda _: subprocess.run(launch, check=True, capture_output=True))}
    times |= {f"kmeans_{size}": kmeans_step(size) for size in (200, 2000, 20000)}
    present = {key: learner for key, learner in LEARNERS.items() if learner[0] in registry()}
    return times | {f"{key}_{size}": final_boundary(*present[key], size) for key in present for size in (200, 2000)}


def first_paint():
    rng = np.random.default_rng(0)
    data = drawn("Blobs", np.repeat(CENTRES, 40, axis=0) + rng.normal(size=(200, 2)), np.full(200, -1))
    opened(Scene(data, "kmeans", {"n_clusters": 5})).close()


def own_memory():
    """In a process of its own, which has imported no more than the program does."""
    import psutil

    rng = np.random.default_rng(0)
    data = drawn("Blobs", np.repeat(CENTRES, 4000, axis=0) + rng.normal(size=(20_000, 2)), np.full(20_000, -1))
    window = opened(Scene(data, "kmeans", {"n_clusters": 5}))
    window.charts.choose("Scores")  # which has the worker import scikit-learn
    processes, peak = [psutil.Process(), psutil.Process(window.workspace.link.process.processId())], 0
    for _ in range(30):
        window.commands["forward"].trigger()
        painted(window)
        at_rest(window)
        peak = max(peak, sum(process.memory_info().rss for process in processes))
    window.close()
    print(round(peak / 1e6))


def memory():
    return {"memory_mb_20000": int(subprocess.check_output([sys.executable, __file__, "own-memory"]))}


def csv():
    import pandas as pd

    path, rng = Path(HOME.name) / "large.csv", np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(100_000, 9)).round(5), columns=list("abcdefghi"))
    table.assign(label=rng.choice(["red", "green", "blue"], len(table))).to_csv(path, index=False)
    window = opened(Scene(generate(Recipe("blobs")), "kmeans"))

    def prepare(run):
        window.commands["clear"].trigger()
        at_rest(window)

    def load(_):
        window.filing.open(path, trusting=True)
        wait_until(lambda: len(window.document.data) == len(table))
        painted(window)

    times = {"csv_open": median_ms(load, prepare), "csv_pandas": median_ms(lambda _: pd.read_csv(path))}
    window.close()
    return times


def folds():
    result = final_boundary("cross-validation", {"learner": "decision-tree", "n_splits": 10}, 500)
    return {"ten_folds_500": result}


def cnn():
    """At its defaults on the digits, over several seeds: seconds of training, and the share of held-out ones right."""
    scene, seconds, accuracies = example_scene("cnn", registry()["cnn"].works), [], []
    for seed in range(RUNS):
        began = time.perf_counter()
        run = Run(replace(scene, seed=seed)).advance()
        seconds.append(time.perf_counter() - began)
        accuracies.append(run.metrics["test_accuracy"])
    return {
        "cnn_training_seconds": round(statistics.median(seconds), 2),
        "cnn_held_out_accuracy": round(statistics.median(accuracies), 3),
        "cnn_held_out_accuracy_lowest": round(min(accuracies), 3),
    } | entry("cnn")


def entry_scene(name, seed):
    """On 500 generated points, or on the entry's own example if it refuses those."""
    algorithm = registry()[name]
    data = generate(Recipe("sine" if algorithm.task is Task.REGRESS else "moons", 500, seed=seed))
    scene = Scene(data, name, test_share=0.2, hidden_share=algorithm.works.hidden_share)
    try:
        Run(scene)
    except InputError:
        return replace(example_scene(name, algorithm.works), parameters={}, seed=seed)
    return scene


def entry(name):
    """At the defaults: from choosing it to its first step, and steps a second while playing."""
    window = opened(entry_scene(name, RUNS + 1))
    player = window.workspace.player

    def prepare(run):
        other = "scaling" if name != "scaling" else "binning"
        window.document.load_scene("Open", replace(entry_scene(name, run), algorithm=other))
        at_rest(window)

    def choose(_):
        window.document.choose_algorithm(name)
        painted(window)

    first = median_ms(choose, prepare)
    at_rest(window)
    player.scrub(True)  # as in fast play, which skips glides and formulas
    ordinals = np.unique(np.linspace(0, player.total - 1, 30).round().astype(int)).tolist()[::-1]
    began = time.perf_counter()
    for ordinal in ordinals:
        player.go(Position(ordinal))
        wait_until(lambda: player.up_to_date)
        APP.processEvents()  # paints what changed, as playing does
    rate = round(len(ordinals) / (time.perf_counter() - began))
    window.close()
    return {f"{name}_first_step": first, f"{name}_steps_a_second": rate}


def main():
    parts = {"peers": peers, "memory": memory, "csv": csv, "folds": folds, "cnn": cnn}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["peers"])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if alone := {"first-paint": first_paint, "own-memory": own_memory}.get(options.parts[0]):
        return alone()
    results = {}
    for part in options.parts:
        for name in registry() if part == "entries" else [part]:
            results |= parts[name]() if name in parts else entry(name)
    lines = "\n".join(f"{key:40}{value:>10}" for key, value in results.items())
    return print(json.dumps(results, indent=1) if options.json else lines)


if __name__ == "__main__":
    main()
