"""Gives the readers hostile files under a cap on memory and processor time, and lists what breaks. It needs Linux.

python -m tools.benchmarks.fuzz [huge] [limits] [scenes] [tables] [binaries] [--count N] [--first SEED]

    huge             files past a limit, and deep nesting
    limits           scenes with each parameter at each end of what may be typed
    scenes, tables   seeded damage
    binaries         the same, to NumPy, MATLAB and old Excel files
"""

import argparse
import copy
import json
import multiprocessing
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

from playground.algorithms import registry
from playground.core.parameters import specs
from playground.ui.app import application
from tests.mutations import damaged_binary, damaged_scene, damaged_table, open_and_show, saved, vast_workbooks, workbook

MOST_BYTES, MOST_SECONDS = 3 * 2**30, 10


def huge(_):
    scene = json.dumps(saved("bagging"))
    columns = "".join(f"@attribute a{index} real\n" for index in range(1000))
    texts = {
        "rows.csv": "1,2\n" * 10_000_000,
        "columns.csv": ("1," * 2_000_000 + "\n") * 3,
        "blank.csv": "\n" * 45_000_000,
        "separators.csv": "," * 45_000_000,
        "cell.csv": "a,b\n1," + "x" * 40_000_000,
        "quote.csv": 'a,b\n1,"' + "x\n" * 20_000_000,
        "spaces.txt": "a" + " " * 40_000_000 + "b\n1 2\n",
        "digits.csv": "a,b\n" + ("1" * 100_000 + "x,2\n") * 50,
        "bytes.csv": "1,2\n" * 13_000_000,
        "baskets.csv": "".join(f'"i{index},j{index},k"\n' for index in range(90_000)),
        "prose.txt": "The cat sat on the mat. " * 1_900_000,
        "sparse.arff": f"@relation r\n{columns}@data\n" + "{0 1}\n" * 100_000,
        "ragged.csv": "a," * 999 + "a\n" + "1,2\n" * 100_000,
        "objects.json": "[" + "{}," * 15_000_000 + "{}]",
        "numbers.json": "[" + "1," * 20_000_000 + "1]",
        "keys.jsonl": "".join(f'{{"k{index % 999}": 1}}\n' for index in range(100_000)),
        "sparse.libsvm": "1 1:1 999:1\n" * 100_000,
        "totals.csv": "k,a\n" + "x,1\nTotal,1\n" * 49_000,
        "hashes.csv": "k,a\nx,1\n" + "#x,1\n" * 1_400_000,
        "nested.playground": "[" * 10_000_000,
        "parameter.playground": scene.replace(
            '"parameters": {', '"parameters": {"x": ' + "[" * 10**5 + "]" * 10**5 + ",", 1
        ),
        "cell.playground": scene.replace('"rows": [', '"rows": [' + "[" * 10**5 + "]" * 10**5 + ",", 1),
        "rows.playground": scene.replace('"rows": [', '"rows": [' + "[0]," * 50_000_000, 1),
        "cells.playground": scene.replace('"rows": [', '"rows": [[' + "0," * 100_000_000 + "0],", 1),
        "list.playground": scene.replace('"parameters": {', '"parameters": {"x": [' + "[]," * 60_000_000 + "0],", 1),
        "stops.playground": scene.replace('"stops": [', '"stops": [' + '{"grain":"x","number":1},' * 8_000_000, 1),
    }
    yield from ((name, name, text.encode()) for name, text in texts.items())
    yield "zip bomb", "t.xlsx", workbook("<row/>" * 20_000_000)
    yield from ((name, name, content) for name, content in vast_workbooks().items())


def limits(_):
    for name, algorithm in registry().items():
        for parameter, spec in specs(algorithm.parameters).items():
            for end in spec.limits if spec.kind in ("number", "integer") else ():
                whole = copy.deepcopy(saved(name))
                scene = whole["lesson"]["slides"][0]["scene"]
                scene["parameters"] |= {other: wanted[0] for other, wanted in spec.when.items()} | {parameter: end}
                scene["step"]["number"] = None
                yield f"{name} {parameter}={end}", "t.playground", json.dumps(whole).encode()


def scenes(seeds):
    return ((f"scene {seed}", *damaged_scene(random.Random(seed))) for seed in seeds)


def tables(seeds):
    return ((f"table {seed}", *damaged_table(random.Random(seed))) for seed in seeds)


def binaries(seeds):
    return ((f"binary {seed}", *damaged_binary(random.Random(seed))) for seed in seeds)


def out_of_time(*_):
    raise TimeoutError(f"over {MOST_SECONDS} s")


def attempt(path):
    """Whether it opened, or else what broke; and the seconds that it took."""
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, out_of_time)
    warnings.simplefilter("error", RuntimeWarning)
    application()
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        outcome = open_and_show(path)
    except Exception as error:
        places = [each for each in traceback.extract_tb(error.__traceback__) if "site-" not in each.filename]
        outcome = f"{Path(places[-1].filename).name}:{places[-1].lineno} {error!r:.150}"
    signal.setitimer(signal.ITIMER_PROF, 0)
    return outcome, time.process_time() - began


def attempts(cases):
    """In another process, which a library may abort."""
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with tempfile.TemporaryDirectory() as folder:
        for label, name, content in cases:
            (path := Path(folder) / name).write_bytes(content)
            try:
                yield label, *pool.submit(attempt, path).result()
            except BrokenProcessPool:
                yield label, "the process died", 0
                pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            path.unlink()
    pool.shutdown()


def main():
    parts = {part.__name__: part for part in (huge, limits, scenes, tables, binaries)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--first", type=int, default=0)
    options, broken = parser.parse_args(), 0
    os.environ.update(QT_QPA_PLATFORM="offscreen", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for part in options.parts:
        outcomes = Counter()
        for label, outcome, seconds in attempts(parts[part](range(options.first, options.first + options.count))):
            outcomes[verdict := {True: "opened", False: "refused"}.get(outcome, "broke")] += 1
            if verdict == "broke" or seconds > 1:
                print(f"{label}: {outcome if verdict == 'broke' else verdict} in {seconds:.1f} s", flush=True)
        print(f"{part}: {dict(outcomes)}", flush=True)
        broken += outcomes["broke"]
    sys.exit(broken > 0)


if __name__ == "__main__":
    main()
