"""A result that happens to end after six or seven digits is rounded in a caption like any other."""

import re

import pytest

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("perceptron", "fails"),
        ("kernel-perceptron", "works"),
        ("linear-regression", "works"),
        ("linear-regression", "fails"),
        ("knn-regression", "fails"),
        ("nearest-centroid", "fails"),
    ],
)
def test_an_examples_first_captions_have_no_needless_digits(name, case):
    run = Run(example_scene(name, getattr(find(name), case)))
    run.advance(enough=lambda: len(run) >= 10)
    decimals = re.findall(r"\d+\.\d+", " ".join(step.caption for step in run))
    assert max(len(each.replace(".", "").lstrip("0")) for each in decimals) <= 5
