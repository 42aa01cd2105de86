"""A dendrogram that knows what hangs under each link, so that a branch can be folded into a wedge."""

from dataclasses import dataclass

from playground.core.charts import Dendrogram
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldingDendrogram(Dendrogram):
    """Branches that are too dense to see are folded, and so are the first `shut` links.

    spans: (links, 3) each link's first leaf, the first of its right side, and the one after its last.
    parents: (links,) the link above each; past the end if there is none.
    leaf_groups, data_rows: the leaves' colours and rows, from left to right.
    """

    spans: Array
    parents: Array
    leaf_groups: Array
    shut: int = 0
