"""Every `Topic` declared in this package is found, and gives endless exercises from a seed."""

import importlib
import pkgutil
import zlib
from dataclasses import replace
from functools import cache

import numpy as np

from playground.errors import InputError
from playground.exercises.exercise import Exercise, Question, Topic
from playground.exercises.marking import telling_slips


@cache
def topics() -> dict[str, Topic]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    found = (each for module in modules for each in vars(module).values() if isinstance(each, Topic))
    return {topic.id: topic for topic in sorted(found, key=lambda topic: topic.title.casefold())}


def find_topic(topic_id: str) -> Topic:
    if topic_id not in topics():
        raise InputError(f"There is no exercise topic {topic_id[:40]!r}. `playground list exercises` shows them.")
    return topics()[topic_id]


def generate(topic: Topic, seed: int, number: int = 0) -> Exercise:
    """The same topic, seed and number always give the same exercise."""
    rng = np.random.default_rng([zlib.crc32(topic.id.encode()), seed, number])
    while True:
        exercise = topic.draw(rng)
        if exercise and (not topic.slips_must_show or all(map(_slips_show, exercise.questions))):
            return replace(exercise, title=topic.title)


def _slips_show(question: Question) -> bool:
    return len(telling_slips(question)) == len(question.slips)
