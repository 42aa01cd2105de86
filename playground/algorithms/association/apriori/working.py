"""The tables that a student would write in the search for frequent itemsets."""

from playground.algorithms.association.apriori.levels import PRUNED, WAITING, Level
from playground.core.charts import Table
from playground.textbook.arrays import Array
from playground.textbook.association.apriori import Itemset, rare_subset

MOST_LISTED = 60  # rows of a table


def candidate_table(level: Level, counts: Array, about: Itemset) -> Table:
    """`counts` are the level's at this step. Of many candidates, those up to the one that it is `about`."""
    baskets, total = level.baskets, len(level.candidates)
    frequent_below = set(level.below.survivors()) if level.below else set()
    place = level.indices.get(about, -1)
    listed = range(max(place + 1 - MOST_LISTED, 0), total)[:MOST_LISTED]
    rows = []
    for index in listed:
        candidate, held = level.candidates[index], counts[index]
        if held == WAITING:
            cells = ["", "", ""]
        elif held == PRUNED:
            cells = ["", "", f"pruned: {{{baskets.name(rare_subset(candidate, frequent_below))}}} is infrequent"]
        else:
            cells = [str(held), f"{held}/{len(baskets)}", "frequent" if held >= level.needed else "infrequent"]
        rows.append([f"{{{baskets.name(candidate)}}}", *cells])
    title = f"Candidate {level.size}-itemsets, which need a count of {level.needed}"
    title += f" ({len(listed)} of {total:,})" * (len(listed) < total)
    return Table(title, ["itemset", "count", "support", "verdict"], rows, [listed.index(place)] if about else [])


def frequent_table(last: Level) -> Table:
    found = [(itemset, level.count_of(itemset)) for level in (*last.lower, last) for itemset in level.survivors()]
    rows = [
        [f"{{{last.baskets.name(itemset)}}}", str(held), f"{held}/{len(last.baskets)}"]
        for itemset, held in found[:MOST_LISTED]
    ]
    title = "Frequent itemsets" + f" ({len(rows)} of {len(found):,})" * (len(rows) < len(found))
    return Table(title, ["itemset", "count", "support"], rows)
