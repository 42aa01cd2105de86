"""A sentence with one word masked, and what a model would put there."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Bars


@dataclass(frozen=True, eq=False, kw_only=True)
class MaskedSentence(Bars):
    """The bars are the candidates for the word at `masked`, with the true one in `focus`.

    `context` are the places of the words that the model reads.
    """

    words: Sequence[str]
    masked: int
    context: Sequence[int]
