"""Whether a column's numbers have a decimal point or a decimal comma. In 1,250 and 1.250 the cell does not say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from playground.data.cells import number
from playground.data.readers.table import Table, doubt
from playground.errors import InputError

OTHER = {".": ",", ",": "."}
SLIPS = 0.25  # cells of one kind may be slips of the hand, up to this share of those that they would overrule


@dataclass
class Evidence:
    """For each mark: the cells that can be read only with it, and those that hold it and can be read both ways."""

    certain: Counter[str] = field(default_factory=Counter)
    open: Counter[str] = field(default_factory=Counter)
    example: str = ""

    def verdict(self) -> str | None:
        """One odd cell does not turn all the others into thousands."""
        mark = max(OTHER, key=self.certain.__getitem__)
        votes, overruled = self.certain[mark], self.open[OTHER[mark]]
        slips = votes <= SLIPS * overruled or (votes == 1 and overruled > 1)
        return None if slips or votes == self.certain[OTHER[mark]] else mark


def decimal_marks(
    samples: Mapping[str, Sequence[str]], columns: Mapping[str, Sequence[str]], table: Table, notes: list[str]
) -> dict[str, str]:
    """For each numeric column: by its own cells, or else by the whole table's, or else by the format."""
    if table.options.decimal:
        return dict.fromkeys(samples, table.options.decimal)
    found = {name: _evidence(sample, table.stores_numbers) for name, sample in samples.items()}
    certain: Counter[str] = sum((each.certain for each in found.values()), Counter())
    opened: Counter[str] = sum((each.open for each in found.values()), Counter())
    # A whole column of 2.5 and its like is no slip, however many columns hold 1,250.
    verdicts = {name: each.verdict() for name, each in found.items()}
    agreed = {mark for name, mark in verdicts.items() if mark and found[name].certain[mark] > 1}
    shared = agreed.pop() if len(agreed) == 1 else None if agreed else Evidence(certain, opened).verdict()
    unsettled = [name for name, each in found.items() if each.example and not (verdicts[name] or shared)]
    commas = [name for name in unsettled if found[name].open[","]]
    usual = table.usual_decimal if commas else "."
    if unsettled and (commas or certain[","] or table.usual_decimal == ","):
        name = (commas or unsettled)[0]
        cell = found[name].example
        place = f"{cell!r} in {name!r}, line {table.lines[columns[name].index(cell)]} of {table.file_name},"
        mark = "comma" if "," in cell else "point"
        cause = f"{place} may have a decimal {mark} or a thousands {mark}"
        if usual is None:
            raise InputError(doubt(f"{cause}.", "decimal"))
        notes.append(doubt(f"{cause}: read as {number(cell, usual):.15g}.", "decimal"))
    return {name: verdicts[name] or shared or usual or "." for name in found}


def _evidence(sample: Sequence[str], stores_numbers: bool) -> Evidence:
    evidence = Evidence()
    for cell in sample:
        if "." not in cell and "," not in cell:
            continue
        readings = [mark for mark in OTHER if number(cell, mark) is not None]
        if len(readings) == 1:
            evidence.certain[readings[0]] += 1
        elif readings and stores_numbers and "." in cell:
            return Evidence(Counter({".": len(sample)}))
        elif readings:
            evidence.open["," if "," in cell else "."] += 1
            evidence.example = evidence.example or cell
    return evidence
