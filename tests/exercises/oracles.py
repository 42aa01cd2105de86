"""Holds an exercise's answers to an oracle's."""

import numpy as np

from playground.exercises.exercise import Numbers


def assert_answers(exercise, expected, atol):
    for question in exercise.questions:
        if isinstance(question, Numbers):
            np.testing.assert_allclose(question.answer, expected[question.name], atol=atol)
        else:
            assert question.answer == expected[question.name]
