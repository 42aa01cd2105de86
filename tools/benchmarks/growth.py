"""How each entry's work grows from 500 to 5,000 points, or to its limit, at its defaults, in the engine alone.

python -m tools.benchmarks.growth [ID…]

Each figure comes from a process of its own: processor seconds for the whole run, the megabytes that the run added
at its peak, and the slowest of eight frames in milliseconds. It needs Linux or macOS.
"""

import multiprocessing
import os
import resource
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

from playground.algorithms import registry
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tools.benchmarks.scenes import entry_scene

SIZES = (500, 5000)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(name, size):
    try:
        warm = Run(entry_scene(name, 60)).advance()  # so that no import is counted
        Framer(warm).frame(len(warm) - 1, Viewport().fitted(warm.scene))
        size = min(size, registry()[name].row_limit)
        scene, before, began = entry_scene(name, size), peak_megabytes(), time.process_time()
        run = Run(scene).advance()
    except InputError as refusal:
        return f"refused: {refusal}"[:44]
    seconds, megabytes = time.process_time() - began, peak_megabytes() - before
    framer, viewport, frames = Framer(run), Viewport(width=950, height=640).fitted(scene), []
    for index in np.linspace(0, len(run) - 1, 8).round().astype(int).tolist():
        began = time.process_time()
        framer.frame(index, viewport)
        frames.append(time.process_time() - began)
    return f"{size:5,} rows {len(run):7,} steps {seconds:6.2f} s {megabytes:5.0f} MB {1000 * max(frames):5.0f} ms"


def main():
    names = sys.argv[1:] or list(registry())
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for name in names:
            print(f"{name:22}" + "".join(f"{pool.apply(measure, (name, size)):56}" for size in SIZES), flush=True)


if __name__ == "__main__":
    main()
