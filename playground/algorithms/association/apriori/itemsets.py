"""What the search for frequent itemsets says and shows."""

from dataclasses import replace

import numpy as np

from playground.algorithms.association.apriori.basket_grid import basket_grid
from playground.algorithms.association.apriori.baskets import Baskets
from playground.algorithms.association.apriori.lattice import lattice
from playground.algorithms.association.apriori.levels import PRUNED, WAITING, Level
from playground.algorithms.association.apriori.working import MOST_LISTED, candidate_table
from playground.core.charts import Bars, Table
from playground.core.charts.lattice import Lattice
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.printing.rounding import operands, threshold
from playground.textbook.arrays import Array
from playground.textbook.association.apriori import Itemset
from playground.wording import count, listing, percent, tex


def braced(baskets: Baskets, itemset: Itemset, letters: int = 44) -> str:
    name = baskets.name(itemset)
    return f"{{{name if len(name) <= letters else name[: letters - 1] + '…'}}}"


def set_nouns(size: int) -> tuple[str, str]:
    """What one set of this size is called, and several."""
    noun = {1: "item", 2: "pair", 3: "triple"}.get(size)
    return (noun, f"{noun}s") if noun else (f"{size}-itemset", f"{size}-itemsets")


def support_percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.2g}%" if 0 < 100 * part < whole else percent(part / whole)


def picture(
    level: Level,
    counts: Array,
    caption: str,
    formula: list[str],
    sets: Lattice,
    focus: Itemset = (),
    about: Itemset = (),
) -> Story:
    """`counts` are the level's at this step. The baskets that hold the itemset in `focus` are lit, and so is the
    candidate that the step is `about`."""
    plane, marks = basket_grid(level.baskets, focus)
    held = basket_table(level.baskets, focus)
    charts = [sets, support_bars(level, counts), held, level_table(level, counts)]
    return Story(
        caption, formula, marks, charts, plane=plane, working=lambda: [candidate_table(level, counts, about), held]
    )


def support_bars(level: Level, counts: Array) -> Bars:
    """The commonest of those counted so far, whatever their items."""
    order = np.argsort(-counts, kind="stable")[:MOST_LISTED]
    order = order[counts[order] >= 0]
    names = [level.baskets.name(level.candidates[index]) for index in order.tolist()]
    return Bars("Support", names, counts[order], f"baskets (minimum {level.needed:,})", on_request=True)


def basket_table(baskets: Baskets, itemset: Itemset = ()) -> Table:
    """The baskets that hold the set come first, so that they can be counted, and in each its items do."""
    held = baskets.holds[list(itemset)].all(axis=0) if itemset else np.zeros(len(baskets), bool)
    order = np.r_[np.flatnonzero(held)[:MOST_LISTED], np.flatnonzero(~held)[:MOST_LISTED]][:MOST_LISTED]
    rows = []
    for basket in order:
        items = sorted(np.flatnonzero(baskets.holds[:, basket]).tolist(), key=lambda item: item not in itemset)
        rows.append((baskets.name(tuple(items)) or "(empty)", baskets.label(basket)))
    heading = "items" if len(baskets) <= MOST_LISTED else f"items ({MOST_LISTED} of {len(baskets):,} baskets)"
    return Table("Baskets", (heading, "basket"), rows, range(min(int(held.sum()), MOST_LISTED)), on_request=True)


def level_table(level: Level, counts: Array) -> Table:
    rows = []
    for each in (*level.lower, level):
        totals = [f"{(each.counts == PRUNED).sum():,}", f"{len(each.survivors()):,}"]
        if each is level and WAITING in counts:
            totals = ["?", "?"]
        rows.append((set_nouns(each.size)[1], f"{len(each.candidates):,}", *totals))
    return Table("Levels", ("", "candidates", "pruned", "frequent"), rows, [len(rows) - 1], on_request=True)


@told_later
def tell_candidates(level: Level, min_support: float) -> Telling:
    baskets, waiting = level.baskets, np.full(len(level.candidates), WAITING)
    if level.below is None:
        caption = (
            f"{count(len(baskets), 'basket holds', 'baskets hold')} {count(len(baskets.items), 'item')}, which "
            f"combine into a lattice of itemsets. Which are frequent: in at least {count(level.needed, 'basket')}?"
        )
        if baskets.left_out:
            caption += f" Left out, as numbers or text: {listing((name[:18] for name in baskets.left_out), 3)}."
        yield caption
        least = threshold(round(min_support * len(baskets), 9), [level.needed - 1, level.needed])
        [support] = operands(least, lambda support: support * len(baskets), min_support)
        formula = [
            r"n(\mathrm{set}) \geq \mathrm{minimum\ support} \cdot n",
            rf"= {tex(support)} \cdot {len(baskets)} = {tex(least)}",
        ]
        return picture(level, waiting, caption, formula, lattice(level, waiting, outlined=level.candidates))
    first, survivors = level.candidates[0], len(level.below.survivors())
    parents = [first[:-1], (*first[:-2], first[-1])]
    caption = (
        f"The {survivors:,} frequent {set_nouns(level.size - 1)[1]} join into "
        f"{count(len(level.candidates), *set_nouns(level.size))}, the candidates. "
        f"{' and '.join(braced(baskets, parent, 32) for parent in parents)} make the first"
        f"{'.' if level.size == 2 else ': they differ only in the last item.'}"
    )
    yield caption
    formula = [rf"{survivors} \cdot {survivors - 1} / 2 = {len(level.candidates)}"] if level.size == 2 else []
    return picture(level, waiting, caption, formula, lattice(level, waiting, first, level.candidates))


@told_later
def tell_pruning(level: Level, index: int, missing: Itemset) -> Telling:
    assert level.below
    baskets, candidate, held = level.baskets, level.candidates[index], level.below.count_of(missing)
    counted = held not in (None, PRUNED)
    cause = "is not frequent"
    if counted:
        cause = f"is in only {count(held, 'basket')}" if held else "is in none"
    caption = (
        f"Prune {braced(baskets, candidate)} without counting: its subset {braced(baskets, missing)} {cause}, "
        "and no superset can be in more. That is the Apriori principle."
    )
    yield caption
    counts = level.counts_after(index)
    bound = f" = {held}" * counted
    formula = [rf"n(\mathrm{{set}}) \leq n(\mathrm{{subset}}){bound} < {level.needed}"]
    sets = lattice(level, counts, candidate, [missing, candidate], (missing, candidate, "infrequent subset"))
    return picture(level, counts, caption, formula, sets, missing, candidate)


@told_later
def tell_count(level: Level, index: int) -> Telling:
    baskets, candidate, held = level.baskets, level.candidates[index], int(level.counts[index])
    enough = held >= level.needed
    verdict = "so it is frequent" if enough else "so it is infrequent, and so is every superset"
    caption = (
        f"{braced(baskets, candidate, 60)} is in {held:,} of {count(len(baskets), 'basket')}: support "
        f"{support_percent(held, len(baskets))}. It needs {level.needed:,}, {verdict}."
    )
    yield caption
    counts = level.counts_after(index)
    sign = r"\geq" if enough else "<"
    formula = [
        rf"\mathrm{{support}} = {held} / {len(baskets)} = {tex(held / len(baskets))}",
        f"{held} {sign} {level.needed}",
    ]
    return picture(
        level, counts, caption, formula, lattice(level, counts, candidate, [candidate]), candidate, candidate
    )


def finished(level: Level, caption: str) -> Story:
    return picture(level, level.counts, caption, [], lattice(level, level.counts))


@told_later
def tell_level(level: Level, goes_on: bool, max_len: int | None) -> Telling:
    survivors = level.survivors()
    caption = f"Frequent: {len(survivors):,} of {count(len(level.candidates), *set_nouns(level.size))}."
    if pruned := int((level.counts == PRUNED).sum()):
        caption += f" Pruning saved {count(pruned, 'pass', 'passes')} through the baskets."
    if goes_on and len(survivors) == len(level.candidates):
        caption += " All go on to make larger itemsets."
    elif goes_on:
        caption += " Every superset of an infrequent itemset is ruled out, uncounted."
    elif level.size == max_len:
        caption += " Larger itemsets were not asked for, so the search ends."
    else:
        caption += " No larger itemset can be made, so the search ends."
    yield caption
    return finished(level, caption)


@told_later
def tell_stop(level: Level, too_many: str, offer: Offer) -> Telling:
    support = support_percent(level.needed, len(level.baskets))
    caption = (
        f"Stopped: at a support of {support} ({count(level.needed, 'basket')}) there would be {too_many}. "
        "Raise the minimum support, or limit the itemset size."
    )
    yield caption
    return replace(finished(level, caption), offer=("The support is too low to finish.", offer))


@told_later
def tell_no_rules(level: Level, offer: Offer | None) -> Telling:
    caption = (
        "A rule needs a frequent itemset of two items or more, and none was found. "
        "Lower the minimum support, or allow larger itemsets."
    )
    yield caption
    return replace(finished(level, caption), offer=("The support is too high.", offer) if offer else None)
