"""What the search for frequent sets says and shows.

Each candidate is a column. Its lower half joins the items that it holds, and its upper half is its count of baskets.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from playground.algorithms.association.apriori.baskets import Baskets
from playground.algorithms.association.apriori.levels import PRUNED, WAITING, Level
from playground.core.charts import Chart, Table
from playground.core.marks import Boxes, Crosses, Cuts, Dots, Labels, Mark, Segments
from playground.core.plane import Plane
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.printing.rounding import operands, threshold
from playground.textbook.arrays import Array
from playground.textbook.association.apriori import Itemset
from playground.wording import count, listing, percent, tex

MOST_COLUMNS, MOST_ITEMS = 48, 14  # on the canvas at once
MOST_LISTED = 60  # rows of a table


def braced(baskets: Baskets, itemset: Itemset, letters: int = 44) -> str:
    name = baskets.name(itemset)
    return f"{{{name if len(name) <= letters else name[: letters - 1] + '…'}}}"


def set_nouns(size: int) -> tuple[str, str]:
    """What one set of this size is called, and several."""
    noun = {1: "item", 2: "pair", 3: "triple"}.get(size)
    return (noun, f"{noun}s") if noun else (f"set of {size}", f"sets of {size}")


def support_percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.2g}%" if 0 < 100 * part < whole else percent(part / whole)


@dataclass(frozen=True, eq=False)
class Page:
    """The columns on show: some of a level's candidates, after some of the level below."""

    level: Level
    counts: Mapping[Itemset, int]
    part: str = ""  # which of the candidates, if not all

    @cached_property
    def x(self) -> dict[Itemset, float]:
        return {itemset: place + 1.0 * (len(itemset) == self.level.size) for place, itemset in enumerate(self.counts)}

    @cached_property
    def top(self) -> int:
        """Heights are counts of baskets, and no set has more than its commonest item."""
        return max(int(self.level.baskets.holds[self.items].sum(axis=1).max()), self.level.needed)

    @cached_property
    def items(self) -> list[int]:
        return sorted({item for itemset in self.counts for item in itemset})

    @cached_property
    def y(self) -> dict[int, float]:
        gap = self.top * min(max(0.15, 1 / len(self.items)), 0.3)
        return {item: -gap * (row + 1) for row, item in enumerate(self.items)}

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        return min(self.x.values()) - 1, max(self.x.values()) + 1, min(self.y.values()), self.top

    def head(self, itemset: Itemset) -> Array:
        return np.array([self.x[itemset], max(self.counts[itemset], 0)], float)

    def frame(self, itemsets: Sequence[Itemset], label: str, alert: bool = False) -> Boxes:
        x, floor = np.array([self.x[itemset] for itemset in itemsets]), self.bounds[2] + max(self.y.values()) / 2
        low, high = (np.column_stack([x + side, np.full(len(x), y)]) for side, y in ((-0.48, floor), (0.48, self.top)))
        return Boxes(low, high, label=label, role="alert" if alert else "focus")

    def story(self, caption: str, formula: Sequence[str], chart: Chart, *extra: Mark) -> Story:
        needed, (left, right, _, _) = self.level.needed, self.bounds
        too_rare = {each: int(held < needed) for each, held in self.counts.items() if held >= 0}
        uncounted = [each for each in self.counts if each not in too_rare]
        dots = [(each, y) for each in too_rare for y in (self.counts[each], *(self.y[item] for item in each))]
        lines = [(each, self.y[each[0]], self.y[each[-1]]) for each in self.counts]
        lines += [(each, 0, self.counts[each]) for each in too_rare]
        grid = [0, *self.y.values()]
        pruned = [self.head(each) for each in uncounted if self.counts[each] == PRUNED]
        marks = [
            Segments([(left, y) for y in grid], [(right, y) for y in grid], role="faint", groups=[-1] * len(grid)),
            Cuts(1, [needed], within=Boxes([left, 0.0], [right, 0.0]), label="least support"),
            Segments(
                [(self.x[each], low) for each, low, _ in lines],
                [(self.x[each], high) for each, _, high in lines],
                groups=[too_rare.get(each, -1) for each, _, _ in lines],
            ),
            Dots([(self.x[each], self.y[item]) for each in uncounted for item in each], label="uncounted"),
            Crosses(pruned, label="pruned", role="alert"),
            *extra,
        ]
        names = {each: self.hover(each) for each in too_rare}
        plane = Plane(
            ("", "baskets"),
            np.array([(self.x[each], y) for each, y in dots]).reshape(-1, 2),
            self.bounds,
            [names[each] for each, _ in dots],
            np.array([too_rare[each] for each, _ in dots], int),
            ("frequent", "too rare"),
            self.ticks(),
        )
        return Story(caption, formula, marks, [chart], plane=plane)

    def hover(self, itemset: Itemset) -> str:
        held, baskets = self.counts[itemset], self.level.baskets
        return (
            f"{braced(baskets, itemset, 80)}\nin {count(held, 'basket')}: support {support_percent(held, len(baskets))}"
        )

    def ticks(self) -> tuple[dict[float, str], dict[float, str]]:
        across = {}
        for size in {len(itemset) for itemset in self.counts}:
            middle = float(np.mean([x for itemset, x in self.x.items() if len(itemset) == size]))
            across[middle] = set_nouns(size)[1] + self.part * (size == self.level.size)
        up = {float(height): f"{height:,}" for height in (self.level.needed, self.top)}
        return across, up | {y: self.level.baskets.items[item] for item, y in self.y.items()}


@lru_cache(maxsize=2)
def page_starts(level: Level) -> list[int]:
    """Where to cut a level that does not fit on the canvas."""
    starts, items = [0], set[int]()
    width = len(level.candidates) / math.ceil(len(level.candidates) / MOST_COLUMNS)
    for index, candidate in enumerate(level.candidates):
        items.update(candidate)
        if index > starts[-1] and (index - starts[-1] >= width or len(items) > MOST_ITEMS):
            starts.append(index)
            items = set(candidate)
    return [*starts, len(level.candidates)]


def page_of(level: Level, counts: Array, index: int = 0, also: Itemset = ()) -> Page:
    """The page that has this candidate. Beside it the level below, or if that is too much, just the set `also`."""
    starts = page_starts(level)
    following = int(np.searchsorted(starts, index, "right"))
    start, end = starts[following - 1], starts[following]
    own = dict(zip(level.candidates[start:end], counts[start:end].tolist(), strict=True))
    earlier: dict[Itemset, int] = {}
    if below := level.below:
        if len(page_starts(below)) == len(starts) == 2 and len(below.candidates) + len(own) <= MOST_COLUMNS:
            earlier = dict(zip(below.candidates, below.counts.tolist(), strict=True))
        if also and also not in earlier:
            held = below.count_of(also)
            earlier[also] = PRUNED if held is None else held
    return Page(level, earlier | own, f" {start + 1:,} to {end:,} of {len(counts):,}" if len(starts) > 2 else "")


def basket_table(baskets: Baskets, itemset: Itemset = ()) -> Table:
    """The baskets that hold the set come first, so that they can be counted, and in each its items do."""
    held = baskets.holds[list(itemset)].all(axis=0) if itemset else np.zeros(len(baskets), bool)
    order = np.r_[np.flatnonzero(held)[:MOST_LISTED], np.flatnonzero(~held)[:MOST_LISTED]][:MOST_LISTED]
    rows = []
    for basket in order:
        items = sorted(np.flatnonzero(baskets.holds[:, basket]).tolist(), key=lambda item: item not in itemset)
        rows.append((baskets.name(tuple(items)) or "(empty)", f"{baskets.rows[basket] + 1:,}"))
    heading = "items" if len(baskets) <= MOST_LISTED else f"items ({MOST_LISTED} of {len(baskets):,} baskets)"
    return Table("Baskets", (heading, "basket"), rows, range(min(int(held.sum()), MOST_LISTED)))


def level_table(level: Level, settled: bool = True) -> Table:
    rows: list[tuple[str, ...]] = []
    each = level if settled else level.below
    while each:
        totals = len(each.candidates), (each.counts == PRUNED).sum(), (each.counts >= each.needed).sum()
        rows.insert(0, (set_nouns(each.size)[1], *(f"{number:,}" for number in totals)))
        each = each.below
    if not settled:
        rows.append((set_nouns(level.size)[1], f"{len(level.candidates):,}", "?", "?"))
    return Table("Levels", ("", "candidates", "pruned", "frequent"), rows, [len(rows) - 1])


@told_later
def tell_candidates(level: Level, min_support: float) -> Telling:
    baskets, waiting = level.baskets, np.full(len(level.candidates), WAITING)
    if level.below is None:
        caption = (
            f"{count(len(baskets), 'basket holds', 'baskets hold')} {count(len(baskets.items), 'item')}, each a "
            f"candidate. To be frequent, a set must be in at least {count(level.needed, 'basket')}."
        )
        if baskets.left_out:
            caption += f" Left out, as numbers or text: {listing((name[:18] for name in baskets.left_out), 3)}."
        yield caption
        least = threshold(round(min_support * len(baskets), 9), [level.needed - 1, level.needed])
        [support] = operands(least, lambda support: support * len(baskets), min_support)
        formula = [
            r"n(\mathrm{set}) \geq \mathrm{least\ support} \cdot n",
            rf"= {tex(support)} \cdot {len(baskets)} = {tex(least)}",
        ]
        return page_of(level, waiting).story(caption, formula, basket_table(baskets))
    first, survivors = level.candidates[0], len(level.below.survivors())
    parents = [first[:-1], (*first[:-2], first[-1])]
    caption = (
        f"The {survivors:,} frequent {set_nouns(level.size - 1)[1]} join into "
        f"{count(len(level.candidates), *set_nouns(level.size))}. "
        f"{' and '.join(braced(baskets, parent, 32) for parent in parents)} make the first"
        f"{'.' if level.size == 2 else ': they differ only in the last item.'}"
    )
    yield caption
    page = page_of(level, waiting)
    formula = [rf"{survivors} \cdot {survivors - 1} / 2 = {len(level.candidates)}"] if level.size == 2 else []
    shown = [itemset for itemset in (*parents, first) if itemset in page.x]
    return page.story(caption, formula, level_table(level, settled=False), page.frame(shown, ""))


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
        "and more items cannot be in more baskets."
    )
    yield caption
    page = page_of(level, level.counts_after(index), index, missing)
    bound = f" = {held}" * counted
    formula = [rf"n(\mathrm{{set}}) \leq n(\mathrm{{subset}}){bound} < {level.needed}"]
    rows = []
    for subset in (parts := list(combinations(candidate, len(candidate) - 1))):
        known = level.below.count_of(subset)
        rows.append((baskets.name(subset), "ruled out" if known in (None, PRUNED) else f"{known:,}"))
    return page.story(
        caption,
        formula,
        Table("Baskets", ("subset", "baskets"), rows, [parts.index(missing)]),
        page.frame([missing], "subset", alert=True),
        page.frame([candidate], ""),
        Segments([page.x[missing], 0.8 * page.top], [page.x[candidate], 0.8 * page.top], arrows=True, role="alert"),
    )


@told_later
def tell_count(level: Level, index: int) -> Telling:
    baskets, candidate, held = level.baskets, level.candidates[index], int(level.counts[index])
    enough = held >= level.needed
    verdict = "so it is frequent" if enough else "so it is dropped, and no larger set will contain it"
    caption = (
        f"{braced(baskets, candidate, 60)} is in {held:,} of {count(len(baskets), 'basket')}: support "
        f"{support_percent(held, len(baskets))}. It needs {level.needed:,}, {verdict}."
    )
    yield caption
    page = page_of(level, level.counts_after(index), index)
    sign = r"\geq" if enough else "<"
    formula = [
        rf"\mathrm{{support}} = {held} / {len(baskets)} = {tex(held / len(baskets))}",
        f"{held} {sign} {level.needed}",
    ]
    head, question = page.head(candidate), None
    follows_pruning = 0 < level.turns[index] == (level.counts == PRUNED).sum()
    if len(page_starts(level)) == 2 and not follows_pruning:  # the step before has the same columns
        text = f"How many baskets hold {braced(baskets, candidate)}? Its column will be that high."
        question = WhereTo(text, head, about=head * [1, 0])
    marks = page.frame([candidate], ""), Labels(head, [f"{held:,}"], role="focus")
    return replace(page.story(caption, formula, basket_table(baskets, candidate), *marks), question=question)


def finished_page(level: Level) -> Page:
    """A finished level. If it does not fit on the canvas, its commonest sets."""
    if len(page_starts(level)) == 2:
        return page_of(level, level.counts)
    shown, items = list[int](), set[int]()
    for index in np.argsort(-level.counts, kind="stable")[:MOST_COLUMNS].tolist():
        items.update(level.candidates[index])
        if shown and len(items) > MOST_ITEMS:
            break
        shown.append(index)
    counts = {level.candidates[index]: int(level.counts[index]) for index in shown}
    return Page(level, counts, f": the top {len(shown)} of {len(level.candidates):,}")


@told_later
def tell_level(level: Level, goes_on: bool, max_len: int | None) -> Telling:
    survivors = level.survivors()
    caption = f"Frequent: {len(survivors):,} of {count(len(level.candidates), *set_nouns(level.size))}."
    if pruned := int((level.counts == PRUNED).sum()):
        caption += f" Pruning saved {count(pruned, 'pass', 'passes')} through the baskets."
    if goes_on:
        caption += " Only the frequent ones go on to make larger sets."
    elif level.size == max_len:
        caption += " Larger sets were not asked for, so the search ends."
    else:
        caption += " No larger set can be made, so the search ends."
    yield caption
    page = finished_page(level)
    shown = [itemset for itemset in survivors if itemset in page.x]
    return page.story(caption, [], level_table(level), page.frame(shown, ""))


@told_later
def tell_stop(level: Level, too_many: str, offer: Offer) -> Telling:
    support = support_percent(level.needed, len(level.baskets))
    caption = (
        f"Stopped: at a support of {support} ({count(level.needed, 'basket')}) there would be {too_many}. "
        "Raise the least support, or limit the items in a set."
    )
    yield caption
    story = finished_page(level).story(caption, [], level_table(level))
    return replace(story, offer=("The support is too low to finish.", offer))


@told_later
def tell_no_rules(level: Level, offer: Offer | None) -> Telling:
    caption = (
        "A rule needs a frequent set of two items or more, and none was found. "
        "Lower the least support, or allow larger sets."
    )
    yield caption
    story = finished_page(level).story(caption, [], level_table(level))
    return replace(story, offer=("The support is too high.", offer) if offer else None)
