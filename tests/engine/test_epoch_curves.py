"""A curve's point at epoch n leads to the step that tells of epoch n."""

from dataclasses import replace

import pytest

from playground.engine.timeline.curves import CurveMaker
from playground.engine.timeline.run import Run
from tests.contract import small_scene
from tests.stock import stock_scene


@pytest.mark.parametrize(
    ("name", "settings", "epoch"),
    [
        ("mlp", {}, 55),
        ("mlp-regression", {"max_iter": 4}, 3),
        ("mlp-regression", {"max_iter": 4, "standardise_target": False}, 3),
        ("perceptron", {}, 1),
        ("kernel-perceptron", {}, 1),
        ("logistic-regression", {}, 7),
        ("masked-words", {"max_iter": 3}, 2),
        ("cnn", {"max_iter": 2}, 1),
        ("cnn", {"max_iter": 2, "flip": True}, 1),
    ],
)
def test_the_axis_counts_epochs(name, settings, epoch):
    scene = stock_scene(name)
    run = Run(replace(scene, parameters={**scene.parameters, **settings})).advance()
    maker, grain = CurveMaker(run), len(run.stops) - 1
    maker.work(grain, 60)
    chart = maker.curves(grain)[0]
    index = chart.curves[0].steps[chart.curves[0].x.tolist().index(epoch)]
    assert run[index].caption.replace(":", " ").startswith(f"Epoch {epoch} ")
    assert run.stops[grain].index(index) + 1 - chart.step_offset == epoch


@pytest.mark.parametrize(
    ("name", "grain", "says"),
    [
        ("gradient-boosting", "round", "tree 2 "),
        ("random-forest", "tree", "2 trees "),
        ("bagging", "member", "2 trees "),
        ("mixture-of-experts", "round", "Iteration 2:"),
        ("autoencoder", "epoch", "Epoch 2"),
    ],
)
def test_other_axes_count_as_the_captions_do(name, grain, says):
    run = Run(small_scene(name, {"max_iter": 20} if name == "autoencoder" else {})).advance()
    maker, grain = CurveMaker(run), run.algorithm.grains.index(grain)
    maker.work(grain, 60)
    curve = maker.curves(grain)[-1].curves[0]
    assert says in run[curve.steps[curve.x.tolist().index(2)]].caption
