import gc

from playground.engine.worker.service import typeset


def test_typesetting_leaves_nothing_for_the_collector():
    typeset("x")  # loads the library and its font
    gc.collect()
    gc.disable()  # as in the worker, which seldom collects
    try:
        pictures = [typeset(rf"w = \frac{{{number}}}{{977}}") for number in range(5)]
        assert gc.collect() == 0
    finally:
        gc.enable()
    assert len(set(pictures)) == 5
