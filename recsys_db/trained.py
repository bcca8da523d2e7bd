"""The steps that the file stores: movie neighbours, weights, factors, and views too large to run live."""

from __future__ import annotations

from collections.abc import Callable

from recsys_db.catalogue import Model, built_in
from recsys_db.compose import query
from recsys_db.plan import Plan, Step
from recsys_db.runner import Runner
from recsys_db.session import Session
from recsys_db.templates import Sql, identifier


def checksum(session: Session) -> Sql:
    """Return the query for the number that changes with any rating."""
    return query(Plan(session.settings, built_in("popular")).ref("shared/ratings_checksum"))


def drop(session: Session, doomed: Callable[[str, str, bool], bool]) -> set[tuple[str, str]]:
    """Drop the stored steps for which `doomed(key, model, is_stale)` holds. Return the others' (key, model)."""
    if not session.run("store/trained_tables").fetchall():
        return set()
    rows = session.run("install/trained", checksum=checksum(session)).fetchall()
    tables = {(key, model): name for key, model, name, _ in rows}
    forgotten = {(key, model) for key, model, _, is_stale in rows if doomed(key, model, is_stale)}
    dropped = set(tables.values()) - {name for use, name in tables.items() if use not in forgotten}
    session.run("install/drop_trained", forgotten=forgotten, dropped=dropped)
    return set(tables) - forgotten


def keep(runner: Runner, wanted: list[tuple[Model, Step]]) -> None:
    """Make the file hold exactly these models' steps, computing those that are missing."""
    session, uses = runner.session, {(step.key, model.name): step for model, step in wanted}
    held = drop(session, lambda *_: False)
    for (key, model), step in uses.items():
        if (key, model) not in held:
            name = f"{step.template.removeprefix('models/').replace('/', '_')}_{key}"
            table = runner.table(step, f"{model}: training")
            session.run(
                "install/keep_trained",
                name=name,
                table=table,
                key=key,
                model=model,
                checksum=checksum(session),
            )
            runner.tables[key] = identifier("recsys_internal", name)
    drop(session, lambda key, model, _: (key, model) not in uses)
