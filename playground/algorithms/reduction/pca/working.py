"""PCA, as it is worked by hand: through the characteristic equation, which gives what power iteration finds."""

from itertools import combinations, combinations_with_replacement

import numpy as np

from playground.algorithms.clustering.distance_tables import written
from playground.algorithms.reduction.pca.spread import Spread
from playground.algorithms.reduction.rebuilding import column_names
from playground.algorithms.shared.decimals import alike
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.reduction.power_iteration import SETTLED
from playground.wording import RAISED, num

MOST_FEATURES, MOST_BY_HAND = 6, 3


def by_rows(spread: Spread, title: str, header: list[str], values: Array, *last: tuple[str, ...]) -> Table:
    rows = [(spread.data.label(i), *cells) for i, cells in enumerate(alike(values).tolist())]
    return Table(title, ("point", *header), [*rows, *last])


def centred_tables(spread: Spread) -> list[Table]:
    names, centred = column_names(spread.data)[:MOST_FEATURES], spread.centred[:, :MOST_FEATURES]
    n = len(centred)
    means = [(name, exact(mean * n), exact_and_decimal(mean)) for name, mean in zip(names, spread.mean, strict=False)]
    return [
        Table("Means", ("feature", "sum", f"mean = sum / {n}"), means),
        by_rows(spread, "Centred data", [f"{name} − mean" for name in names], centred),
    ]


def covariance_tables(spread: Spread) -> list[Table]:
    names, divisor = column_names(spread.data)[:MOST_FEATURES], len(spread.data.X) - spread.ddof
    cells = [(name, *map(exact_and_decimal, row[: len(names)])) for name, row in zip(names, spread.C, strict=False)]
    matrix = Table("Covariance matrix C", ("", *names), cells)
    if len(spread.C) > MOST_BY_HAND:
        return [matrix]
    first, second = np.array([*combinations_with_replacement(range(len(names)), 2)]).T
    centred, entries = spread.centred, spread.C[first, second]
    header = [f"{names[a]} × {names[b]}" for a, b in zip(first, second, strict=True)]
    sums = ("sum", *alike(entries * divisor).tolist()), (f"sum / {divisor}", *map(exact_and_decimal, entries))
    products = centred[:, first] * centred[:, second]
    return [matrix, by_rows(spread, "Products of the centred values", header, products, *sums)]


def polynomial(spread: Spread) -> str:
    """λ² − (trace) λ + determinant, and its like for three features."""
    values, d = spread.eigenvalues, len(spread.C)
    text = f"λ{d}".translate(RAISED)
    for taken in range(1, d + 1):
        if coefficient := sum(np.prod(each) for each in combinations(values, taken)):
            power = ("", " λ", " λ²")[d - taken]
            text += f" {'−' if taken % 2 else '+'} {operand(coefficient) if power else exact(coefficient)}{power}"
    return text


def operand(value: float) -> str:
    return f"({exact(value)})" if value < 0 or "/" in exact(value) else exact(value)


def eigen_tables(spread: Spread, V: Array) -> list[Table]:
    V = V * (np.abs(V) > SETTLED)
    found = [(f"PC{j}", exact_and_decimal(spread.variance(v)), written(v)) for j, v in enumerate(V, 1)]
    vectors = Table("Eigenvalues and unit eigenvectors", ("component", "λ", "v"), found, [len(V) - 1])
    if len(spread.C) > MOST_BY_HAND:
        return [vectors]
    value, v, rows = spread.variance(V[-1]), V[-1], []
    if len(v) == 2:
        (a, b), (_, c) = spread.C
        rows.append(("det(C − λI) = 0", f"({exact(a)} − λ)({exact(c)} − λ) − {operand(b)}² = 0"))
    rows.append(("multiplied out" if rows else "det(C − λI) = 0", f"{polynomial(spread)} = 0"))
    rows.append(("roots", "λ = " + ", ".join(map(exact_and_decimal, spread.eigenvalues))))
    shifted = ties.zeroed(spread.C - value * np.eye(len(v)), spread.total)
    direction = v / np.abs(v[v != 0]).min()
    system = [
        *((f"row {row} of (C − λI) v = 0", f"{written(each)} · v = 0") for row, each in enumerate(shifted, 1)),
        ("a solution", written(direction)),
        ("its length", exact(float(np.linalg.norm(direction)))),
        ("divided by that", written(v)),
    ]
    return [
        Table("Characteristic equation", ("step", "equation"), rows),
        Table(f"The eigenvector for λ = {exact(value)}", ("step", "result"), system),
        vectors,
    ]


def variance_table(spread: Spread, kept: int) -> Table:
    values = spread.eigenvalues[: max(kept, MOST_FEATURES)]
    columns = zip(values, values / spread.total, values.cumsum() / spread.total, strict=True)
    rows = [(f"PC{j}", *map(exact_and_decimal, each)) for j, each in enumerate(columns, 1)]
    return Table(
        "Variance explained", ("component", "λ", f"λ / {operand(spread.total)}", "cumulative"), rows, range(kept)
    )


def scores_table(spread: Spread, Z: Array) -> Table:
    Z = Z[:, :MOST_BY_HAND]
    rows = [(spread.data.label(i), written(x), *map(num, Z[i])) for i, x in enumerate(spread.centred)]
    header = ("point", "x − μ", *(f"z{j} = v{j} · (x − μ)" for j in range(1, Z.shape[1] + 1)))
    return Table("Scores on the components", header, rows, [spread.example])


def reconstruction_table(spread: Spread, rebuilt: Array, errors: Array) -> Table:
    data, rebuilt = spread.data, ties.zeroed(rebuilt, spread.scales)
    rows = [(data.label(i), written(x), written(rebuilt[i]), exact(errors[i])) for i, x in enumerate(data.X)]
    header = ("point", "x", "x′ = μ + Vᵀz", "‖x − x′‖²")
    return Table("Reconstructions", header, [*rows, ("mean", "", "", exact(errors.mean()))], [spread.example])
