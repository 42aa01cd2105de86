"""What the lessons on experiments claim, held to their computed runs."""

from playground.scenes import library
from tests.support import lesson_runs


def test_two_errors():
    (run,), slides = lesson_runs("two-errors", 3), library.lesson("two-errors").slides
    simple, flexible = (run[slide.stops[-1].ordinal] for slide in slides[:2])
    assert (
        simple.metrics["bias"] > 5 * simple.metrics["variance"]
        and flexible.metrics["variance"] > 5 * flexible.metrics["bias"]
    )
    assert "d = 1" in run[1].caption and "d = 15" in run[slides[1].start.ordinal].caption
    assert all(text in run[-1].caption for text in ("d = 5,", "0.108", "0.0839"))
