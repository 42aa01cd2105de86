"""The picture of pre-training and fine-tuning."""

import numpy as np
import pytest

from playground.core.charts.pictures import Picture, PictureRow
from playground.core.charts.transfer import Outcome, Transfer
from playground.ui.charts.board import Board
from playground.ui.plotting.host import Host
from playground.ui.plotting.style import Style
from playground.ui.theme import THEMES


def block(heading):
    return PictureRow(heading, [Picture(np.eye(2))] * 3)


def chart(accuracy):
    outcomes = [Outcome(block("copy"), accuracy, "ours", [0.6, accuracy]), Outcome(block("new"), None, "theirs")]
    pretext = [block(heading) for heading in ("input", "encoder", "output", "target")]
    return Transfer("T", pretext, ("first", "second"), block("labelled"), outcomes)


@pytest.mark.parametrize("size", [(700, 420), (260, 190)])
def test_it_draws_the_accuracy_and_copies_every_value(qtbot, size):
    host = Host(Board())
    qtbot.addWidget(host)
    host.resize(*size)
    host.show()
    images = []
    for accuracy in (0.3, 0.8):
        host.item.display([chart(accuracy)], Style(THEMES["light"]))
        images.append(host.grab().toImage())
    rows = list(host.item.plots[0].rows())
    assert images[0] != images[1]
    assert len(rows) == 1 + 7 * 3 * 4 + 2 and rows[-2] == ("ours", "", "", "", 0.8)
