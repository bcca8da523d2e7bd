"""Run steps: train those that a model stores, and do large jobs a block of ids at a time."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

from recsys_db.errors import RecsysError
from recsys_db.plan import Step, query
from recsys_db.session import Session, scratch
from recsys_db.templates import Sql, identifier, render

# Work is counted in joined rows. Two cores get through about this many in a second.
ROWS_PER_SECOND = 60_000_000
LONGEST_JOB_SECONDS = 1500
CELLS_PER_BLOCK = 1_000_000
WORKERS = 2


class TooMuchWorkError(RecsysError):
    """A job that would take hours."""


class Runner:
    """Keeps each step that it has computed, so `clear` it once a bound table has changed."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.tables: dict[str, Sql] = {
            key: identifier("recsys_internal", name)
            for key, name in session.run("store/trained_tables").fetchall()
        }
        self._own: list[Sql] = []

    def query(self, step: Step, only: Mapping[str, Sql] | None = None) -> Sql:
        """Write a step as one query, having trained whatever it needs that the file does not hold."""
        for other in self.untrained(step):
            self.table(other)
        return query(step, self.tables, only)

    def untrained(self, step: Step) -> list[Step]:
        """List the stored steps that `step` reads and that no table holds yet."""
        below = step.walk(lambda other: other.key in self.tables or bool(other.config.get("stored")))
        return [other for other in below if other.config.get("stored") and other.key not in self.tables]

    def table(self, step: Step, label: str = "") -> Sql:
        """Compute a step for everyone, and return the table that holds it."""
        if step.key not in self.tables:
            label = label or step.name.replace("_", " ")
            column = _slice_below(step)
            if step.config.get("script"):
                self._run_script(step, label)
            elif step.config.get("solver"):
                self._solve(step)
            elif column and not step.config.get("gathers"):
                self._in_blocks(step, column, label)
            else:
                self._at_once(step, self._gathered(step, label))
        return self.tables[step.key]

    def work(self, step: Step) -> float:
        """Estimate the rows that computing a step for everyone has to join."""
        if step.config.get("gathers"):
            return sum(self.work(needed) for needed in step.needs)
        column = _slice_below(step)
        return sum(rows for _, _, rows in self._blocks(step, column)) if column else 0

    def clear(self) -> None:
        """Drop the working tables."""
        self.session.run("engine/drop", names=self._own, kind=Sql("TABLE"))
        self.tables = {key: table for key, table in self.tables.items() if table not in self._own}
        self._own = []

    def _target(self, step: Step) -> Sql:
        self._own.append(scratch(f"{step.name}_{step.key}"))
        return self._own[-1]

    def _at_once(self, step: Step, sql: Sql) -> None:
        self.tables[step.key] = self.session.keep(self._target(step), sql)

    def _gathered(self, step: Step, label: str) -> Sql:
        """Write a step as a query, with what it needs from everyone computed beforehand."""
        for needed in step.needs:
            if _slice_below(needed) and needed.slices and not needed.template.startswith("inputs/"):
                self.table(needed, label)
        return self._below(step)

    def _below(self, step: Step, only: Mapping[str, Sql] | None = None) -> Sql:
        for other in (other for needed in step.needs for other in self.untrained(needed)):
            self.table(other)
        return query(step, self.tables, only)

    def _solve(self, step: Step) -> None:
        solve = importlib.import_module(f"recsys_db.{step.config['solver']}").solve
        con = self.session.con
        con.register("solved", solve(con.sql(self._gathered(step, ""))))
        self._at_once(step, render("engine/rows", table=Sql("solved")))
        con.unregister("solved")

    def _run_script(self, step: Step, label: str) -> None:
        views, target = {needed.name: self.table(needed) for needed in step.needs}, self._target(step)
        with self.session.con.cursor() as con, self.session.progress(label) as advance:
            con.execute(render("engine/begin_script", views=views))
            statements = con.extract_statements(step.sql)
            for statement in statements:
                con.execute(statement)
                advance(1 / len(statements))
            con.execute(render("engine/end_script", target=target))
        self.tables[step.key] = target

    def _blocks(self, step: Step, column: str, size: int | None = None) -> list[tuple[Any, Any, float]]:
        """List the first id, last id and estimated work of each block."""
        sliced = _sliced(step)
        costs = {cost: size for other in sliced for cost, size in other.config.get("cost", {}).items()}
        work = step.plan.ref(f"engine/work_by_{column}", costs=costs)
        for needed in work.needs:
            if needed.key not in self.tables and not needed.template.startswith("inputs/"):
                self._at_once(needed, query(needed, self.tables))
        return self.session.run(
            "engine/blocks", work=query(work, self.tables), cells=CELLS_PER_BLOCK, size=size
        ).fetchall()

    def _in_blocks(self, step: Step, column: str, label: str) -> None:
        from concurrent.futures import ThreadPoolExecutor, as_completed

        blocks = self._blocks(step, column)
        total = sum(rows for _, _, rows in blocks)
        self._refuse_hours(step, total / ROWS_PER_SECOND)
        if len(blocks) <= 1:
            self._at_once(step, self._below(step, {column: Sql("TRUE")}))
            return
        for shared in (needed for other in _sliced(step) for needed in other.needs if not needed.slices):
            if not shared.template.startswith("inputs/"):
                self.table(shared)
        swap, size = self._packing(step)
        if swap:
            blocks = self._blocks(step, column, size)
        target = self._target(step)
        sql = query(step, self.tables, {column: render("engine/in_block", id=Sql(column))}, swap)
        self.session.run("engine/empty_like", table=target, query=sql)

        def run(first: Any, last: Any, rows: float) -> float:
            with self.session.con.cursor() as con:
                con.execute(render("engine/add_block", first=first, last=last, table=target, query=sql))
            return rows / total

        with self.session.progress(label) as advance, ThreadPoolExecutor(WORKERS) as pool:
            try:
                for done in as_completed([pool.submit(run, *block) for block in blocks]):
                    advance(done.result())
            finally:
                pool.shutdown(cancel_futures=True)
        self.tables[step.key] = target

    def _packing(self, step: Step) -> tuple[dict[str, Step], int | None]:
        """Return the packed plan for the pair statistics under `step` and its ids per block, if it applies."""
        packable = [other for other in _sliced(step) if other.config.get("packable")]
        for pairs in packable[:1]:
            check = query(pairs.plan.ref("similarity/packing"), self.tables)
            for unit, size in self.session.con.execute(check).fetchall():
                return {
                    pairs.key: pairs.plan.ref("similarity/packed_pair_stats", unit=unit, block_size=size)
                }, size
        return {}, None

    def _refuse_hours(self, step: Step, seconds: float) -> None:
        if seconds > LONGEST_JOB_SECONDS and not self.session.patient:
            raise TooMuchWorkError(
                f"Running {step.plan.model.name} for everyone would take about {seconds / 3600:.1f} hours on two "
                "cores. Use the item model (--model item_knn), or compare users through fewer raters of each "
                "movie (--set max_raters=1000). To wait for it all the same, use `recsys --patient`."
            )


def _slice_below(step: Step) -> str | None:
    """Name the id column by which the steps under `step` can be cut into blocks, if there is one."""
    return min((column for needed in step.needs for column in needed.slices), default=None)


def _sliced(step: Step) -> list[Step]:
    """List `step` and the steps under it that are computed anew for each block."""
    below = step.walk(lambda other: other is not step and not other.slices)
    return [other for other in below if other is step or other.slices]
