"""`playground describe`."""

import argparse

from playground.cli.reporting import report
from playground.cli.tables import load_table
from playground.wording import count


def act(options: argparse.Namespace) -> None:
    data = load_table(options.data, options).data
    columns = [{"name": column.name, "kind": column.kind, "missing": column.missing} for column in data.columns]
    width = max(map(len, data.names)) + 2
    lines = [f"{count(len(data), 'row')}, {count(len(columns), 'column')}"]
    for column in data.columns:
        roles = " · target" * (column.name == data.target) + " · axis" * (column.name in data.axes)
        roles += " · id" * (column.name in data.identifiers and not roles)
        lines.append(f"{column.name:{width}}{column.kind:9}{column.missing:,} missing{roles}")
    report(options, {"rows": len(data), "columns": columns, "target": data.target, "axes": data.axes}, lines)
