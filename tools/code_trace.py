"""Prints what the Code view shows for each step of an entry's example: python -m tools.code_trace ID [STEPS]"""

import sys
from pathlib import Path

from playground.algorithms import find
from playground.engine.code.replay import Replay
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run


def main(name, steps="12"):
    run = Run(example_scene(name, find(name).works))
    run.advance(enough=lambda: len(run) >= int(steps))
    replay = Replay(run)
    for index, step in enumerate(run):
        trace = replay.trace(index)
        print(f"{index}. {step.caption[:110]}")
        print(f"   {Path(trace.function.co_filename).name}: {trace.function.co_name}, lines {sorted(trace.lines)}")
        print("   " + "; ".join(f"{each.name} = {each.shape or each.value[:24]}" for each in trace.variables))


if __name__ == "__main__":
    main(*sys.argv[1:])
