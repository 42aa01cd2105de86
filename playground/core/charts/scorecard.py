"""Named figures, with what each means."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Table


@dataclass(frozen=True, eq=False)
class Scorecard(Table):
    """Each row is a name and a value, and has a few words in `meanings`. `remark` is said above them all."""

    meanings: Sequence[str] = ()
    remark: str = ""
