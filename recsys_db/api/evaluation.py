"""Judging models: `evaluate`, `split`, `tune` and `stats`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from recsys_db.api.audience import list_length, several
from recsys_db.api.base import Base, Changed, Result
from recsys_db.errors import RecsysError
from recsys_db.evaluation import options
from recsys_db.templates import render

NO_RATINGS = "This data has no ratings to predict (it is implicit feedback), so RMSE is not meaningful."


class Evaluation(Base[Result]):
    """The commands that split the ratings, judge models on them, and describe them."""

    def evaluate(
        self,
        model: Any = None,
        *,
        set: Changed = None,
        test: Any = None,
        split: str | None = None,
        test_size: float | str | None = None,
        folds: int | None = None,
        date: Any = None,
        sample: float | str | None = None,
        seed: int | None = None,
        test_users: int | None = None,
        n: int = 10,
        relevant: float | None = None,
        miss_cost: float = 1,
        only: str | None = None,
        store: bool = True,
        brief: bool = False,
    ) -> Result:
        """Compare one or several models, by default the main ones: one row each, with every metric.

        `test` is a file or DataFrame of test ratings; else the ratings are split as by `split`. `only` is
        "ratings" or "lists". `brief` keeps the main columns. The run is stored in the view `evaluations`.
        """
        import tempfile

        from recsys_db.evaluation import comparison
        from recsys_db.evaluation.bench import Bench
        from recsys_db.evaluation.splits import Split, split_options

        asked = split_options(
            split, test=test, test_size=test_size, folds=folds, date=date, sample=sample, seed=seed
        )
        parts = (options.choice("only", only, options.PARTS),) if only else options.PARTS
        depth, miss_cost = list_length(n), options.number("miss_cost", miss_cost, 0, 10**6)
        names = several(model)
        skip = None if names else self._tell
        with tempfile.TemporaryDirectory(prefix="recsys-run-") as folder:
            with self._reading() as session:
                if session.settings.implicit and "ratings" in parts:
                    if only:
                        raise RecsysError(NO_RATINGS)
                    self._tell(NO_RATINGS)
                    parts = ("lists",)
                models = comparison.find_models(
                    session, names or comparison.usual_models(session), set or {}, skip
                )
                bench = Bench(session, Split(session, asked, self._tell), parts, depth, relevant, test_users)
                metrics = comparison.compare(bench, models, skip)
                run = comparison.set_aside(bench, metrics, miss_cost, Path(folder)) if store else None
                if brief:
                    self._tell(
                        f"Tested on {bench.n_ratings:,} ratings by {bench.n_users:,} users: {bench.split}."
                    )
                    shown = {"with_ratings": "ratings" in parts, "with_lists": "lists" in parts}
                    result = self._answer(session, render("evaluate/brief", of=metrics, **shown))
                else:
                    result = self._deliver(session, metrics)
            if run:
                comparison.keep(self.store, run, self._tell)
        return result
