"""Spark's plan for the pair statistics: a grid of tasks.

Joined on the movie, all pairs of a popular movie's raters would fall to one task, and every joined row would
be shuffled. Here each side is cut into bands by its own id, and a task joins one band with one band. A
movie's pairs are spread over all tasks, and a pair's rows all meet in one task, which finishes its sums.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from sqlglot import exp

from recsys_db.errors import RecsysError

TEMPLATE = "similarity/pair_stats"
ROWS_PER_CELL = 5_000_000
# Each rating is copied once for every band, so more cells would cost more than small tasks save.
MOST_CELLS = 1024


class Side(NamedTuple):
    """One side of the join: its table, the id that it gives a pair, and the column that it is joined on."""

    table: exp.Table
    id: str
    through: str


def sides(tree: exp.Query) -> tuple[Side, Side]:
    """Find the two sides in the parsed template."""
    join, group = tree.find(exp.Join), tree.find(exp.Group)
    on = join.args.get("on") if join else None
    tables = {table.alias_or_name: table for table in tree.find_all(exp.Table)}
    ids = {key.table: key.name for key in group.find_all(exp.Column)} if group else {}
    if not isinstance(on, exp.EQ) or len(tables) != 2 or set(ids) != set(tables):
        raise RecsysError(f"For Spark, {TEMPLATE} must join two tables on one column and group by an id of each.")
    x, y = (Side(tables[key.table], ids[key.table], key.name) for key in on.find_all(exp.Column))
    return x, y


def bands(joined_rows: float, x_rows: int, y_rows: int, cores: int) -> tuple[int, int]:
    """Choose how many bands each side gets. A larger side gets more, so that it is copied less."""
    cells = max(min(math.ceil(joined_rows / ROWS_PER_CELL), MOST_CELLS), cores)
    x_bands = min(max(round(math.sqrt(cells * x_rows / max(y_rows, 1))), 1), cells)
    return x_bands, math.ceil(cells / x_bands)


def by_cell(tree: exp.Query, x: Side, y: Side) -> None:
    """Make the parsed template join and group within a cell. Both tables must have gained a column `cell`."""
    x_cell, y_cell = (exp.column("cell", side.table.alias_or_name) for side in (x, y))
    for join in tree.find_all(exp.Join):
        join.on(x_cell.eq(y_cell), copy=False)
    for group in tree.find_all(exp.Group):
        group.append("expressions", x_cell)
