"""The itemset lattice at one step of the search. Of many items, it has the few that the step is about."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from playground.algorithms.association.apriori.levels import Level
from playground.core.charts.lattice import Lattice, Node, Status
from playground.textbook.arrays import Array
from playground.textbook.association.apriori import Itemset
from playground.wording import count

TITLE = "Lattice"
MOST_ITEMS = 5  # which make 32 itemsets, and 10 in the widest row


def lattice(
    level: Level,
    counts: Array,
    about: Itemset = (),
    outlined: Sequence[Itemset] = (),
    arrow: tuple[Itemset, Itemset, str] | None = None,
) -> Lattice:
    """`counts` are the level's at this step. The itemset that it is `about` is the commonest so far, unless given."""
    baskets, lit = level.baskets, set(outlined)
    if not about and counts.max() >= 0:
        about = level.candidates[int(counts.argmax())]
    # Of a larger itemset, some items are held fixed: those that an arrow's two ends share, if they suffice.
    shared_first = sorted(about, key=lambda item: arrow is not None and item not in arrow[0])
    common = tuple(shared_first[: max(len(about) - MOST_ITEMS, 0)])
    others = [item for item in np.argsort(-baskets.holds.sum(axis=1), kind="stable").tolist() if item not in about]
    room = max(MOST_ITEMS - len(about), 0)
    if 1 < room < len(others):  # the rarest item shows pruning at work
        others = [others[-1], *others]
    items = sorted([*shared_first[len(common) :], *others[:room]])

    def counted(itemset: Itemset) -> int | None:
        own = level.lower[len(itemset) - 1] if 0 < len(itemset) < level.size else level
        if itemset not in own.indices:
            return None
        held = int((counts if own is level else own.counts)[own.indices[itemset]])
        return held if held >= 0 else None

    def is_rare(itemset: Itemset) -> bool:
        held = counted(itemset)
        return held is not None and held < level.needed

    nodes: dict[tuple[int, ...], Node] = {}
    for size in range(len(items) + 1):
        for subset in combinations(range(len(items)), size):
            itemset = tuple(sorted([*common, *(items[place] for place in subset)]))
            held = counted(itemset) if itemset else len(baskets)
            parents = (nodes[parent].status for parent in combinations(subset, max(size - 1, 0)) if size)
            status: Status = "pruned" if {"infrequent", "pruned"} & {*parents} else "not counted"
            if held is not None:
                status = "frequent" if held >= level.needed else "infrequent"
            elif common and any(map(is_rare, combinations(itemset, len(itemset) - 1))):
                status = "pruned"
            nodes[subset] = Node(status, held, itemset in lit, np.logical_and.reduce(baskets.holds[list(itemset)]))

    def subset_of(itemset: Itemset) -> tuple[int, ...]:
        return tuple(items.index(item) for item in itemset if item not in common)

    heading = f"minimum support: {level.needed:,} of {count(len(baskets), 'basket')}"
    if len(items) + len(common) < len(baskets.items):
        heading += f" · {len(items) + len(common)} of {len(baskets.items):,} items shown"
    drawn = (subset_of(arrow[0]), subset_of(arrow[1]), arrow[2]) if arrow and {*common} <= {*arrow[0]} else None
    names, fixed = ([baskets.items[item] for item in each] for each in (items, common))
    return Lattice(TITLE, names, nodes, heading, fixed, drawn, data_rows=np.arange(len(baskets)))
