"""Every entry and variant, and a small scene for each: what the contract suite runs."""

from dataclasses import replace

import numpy as np
import pytest

from playground.algorithms import registry
from playground.core.algorithm import Task
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from tests.stock import STOCK, stock_scene
from tools.variants import variants

ALGORITHMS = list(registry())
VARIANTS = [
    pytest.param(name, settings, id=f"{name}-{'-'.join(f'{key}={value}' for key, value in settings.items())}")
    for name, algorithm in registry().items()
    for settings in variants(algorithm.parameters)
]
# Entries that need their own kind of data, with the settings that keep a run on it short.
QUICK = {
    "cnn": {"max_iter": 2},
    "pretraining": {"max_iter": 2, "n_seeds": 2},
    "gan": {"max_iter": 40},
    "vae": {"max_iter": 60},
    "apriori": {"min_support": 0.25},
    "hmm": {"max_iter": 2},
    "rnn": {"max_iter": 2},
    "attention": {"max_iter": 2},
    "masked-words": {"max_iter": 2},
}
MOST_STEPS = 400  # of a run that is only checked for its form


def small_scene(name, settings):
    """On the kind of data that its stock scene has, if a few blobs will not do."""
    algorithm = registry()[name]
    scene = Scene(
        generate(Recipe("blobs", 24, 0.7)),
        name,
        settings,
        test_share=0.2,
        seed=3,
        hidden_share=STOCK[name].hidden_share,
    )
    if name in QUICK:
        example = stock_scene(name)
        return replace(example, parameters={**example.parameters, **QUICK[name], **settings}, sample=40, seed=3)
    if scene.task is Task.REGRESS:
        return replace(scene, data=generate(Recipe("sine", 24, 0.7)))
    if algorithm.task in (Task.PREPARE, Task.EVALUATE) and name not in ("binning", "scaling", "augmentation"):
        return replace(scene, data=stock_scene(name).data, sample=None if name == "imputation" else 40)
    return scene


def begun(scene):
    run = Run(scene)
    return run.advance(enough=lambda: len(run) >= MOST_STEPS)


def spread_over(run, count):
    """The first steps, which differ most in kind, and then some up to the last."""
    return sorted({*range(min(count, len(run))), *np.linspace(0, len(run) - 1, count).round().astype(int).tolist()})
