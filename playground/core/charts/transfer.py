"""One encoder, carried from the task that it is pre-trained on to the one that it is fine-tuned on."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.core.charts.pictures import PictureRow


@dataclass(frozen=True, eq=False)
class Outcome:
    """An encoder's filters after training on the labels, and its test accuracy. `seeds` are those of each run."""

    encoder: PictureRow
    accuracy: float | None = None
    note: str = ""
    seeds: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class Transfer(Chart):
    """`pretext` is the input, the encoder, the output and the target of pre-training. Each stage has one of `headings`.

    With `labelled` images there is a second stage, whose `outcomes` are the copied encoder's and a new one's.
    """

    pretext: Sequence[PictureRow]
    headings: Sequence[str]
    labelled: PictureRow | None = None
    outcomes: Sequence[Outcome] = ()
