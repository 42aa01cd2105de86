from dataclasses import replace

import numpy as np
import pytest

from playground.cli import main
from playground.data.dataset import blank, drawn
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.errors import InputError

ONE_POINT = drawn("Drawing", np.ones((1, 2)), np.zeros(1))


@pytest.mark.parametrize(
    "name",
    ["regularisation", "dimensionality", "rnn", "attention", "gan", "vae", "concept-drift", "confounding"],
)
def test_unsuitable_data_gets_an_example_that_runs(name):
    scene = Scene(ONE_POINT, name)
    with pytest.raises(InputError) as refusal:
        Run(scene)
    assert Run(replace(scene, **refusal.value.offer.changes))[0].caption


def test_the_command_says_how_to_get_the_example(capsys):
    assert main(["run", "attention", "--data", "moons"]) == 2
    assert capsys.readouterr().err.endswith("Without --data it runs on its own example.\n")
    assert main(["run", "knn", "--data", "moons", "--set", "query=1,2,3"]) == 2
    assert "example" not in capsys.readouterr().err


@pytest.mark.parametrize("data", [blank(), ONE_POINT])
def test_no_button_gets_in_the_way_of_the_first_points(data):
    with pytest.raises(InputError) as refusal:
        Run(Scene(data, "svm"))
    assert refusal.value.offer is None
