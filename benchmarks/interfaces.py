"""How quickly recsys-db answers, under the interpreter that runs this script. The results are named:

    serving/ITEM           ml-1m: one user's list in SQL and from the command, a refused scan, and `build`
    previews/VIEW          ml-1m, built: the first 100 rows of every public view
    sweep/DATA/KIND/ITEM   ml-latest-small-2018, jester and movietweetings. The kinds are cli, python, macro,
                           model (one user's list) and view (filtered on one user if it has users)

Commands are timed as whole processes; SQL and Python calls inside a running one. Each DuckDB version keeps
its own results. `download` and `publish` need a server, so the sweep leaves them out.

Example: interfaces.py serving previews 'sweep/jester/view' --timeout 10
"""

from __future__ import annotations

import json
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
from harness import (
    DATA,
    HERE,
    Bench,
    Row,
    in_process,
    measure,
    per_call,
    prepare,
    print_table,
    recsys,
    refusal,
    remark,
    typical,
)

SOURCES = {
    "sample": [str(HERE.parent / "data")],
    "ml-1m": ["ml-1m"],
    "ml-latest-small-2018": ["ml-latest-small-2018"],
    "jester": ["jester/jester-data-1.csv.gz", "--layout=wide", "--unrated=99", "--ignore=1"],
    "movietweetings": ["movietweetings"],
}
ONE_LIST = "SELECT * FROM recommendations WHERE user_id = ?"
USERS_BY_ACTIVITY = "SELECT user_id FROM ratings GROUP BY ALL ORDER BY count(*), user_id"
MOST_RATED_UNSEEN = """
    SELECT movie_id FROM ratings GROUP BY ALL HAVING NOT bool_or(user_id = ?)
    ORDER BY count(*) DESC, 1 LIMIT 1
"""
VIEWS = """
    SELECT table_name, bool_or(column_name = 'user_id')
    FROM information_schema.tables INNER JOIN information_schema.columns USING (table_schema, table_name)
    WHERE table_type = 'VIEW' AND table_schema = 'main'
    GROUP BY ALL ORDER BY ALL
"""

bench = Bench(f"interfaces-{duckdb.__version__}", __doc__, timeout=20)
LARGE = "sample" if bench.smoke else "ml-1m"
SWEPT = ["sample"] if bench.smoke else ["ml-latest-small-2018", "jester", "movietweetings"]
LIVE_USERS = 3 if bench.smoke else 41


def load(data: str, db: Path) -> list[object]:
    source, *options = SOURCES[data]
    return recsys(db, "load", DATA / source, *options)


@cache
def loaded(data: str) -> Path:
    db = bench.scratch / f"{data}.duckdb"
    prepare(load(data, db))
    return db


def copied(db: Path, name: str = "copy") -> Path:
    return Path(shutil.copy(db, bench.scratch / f"{name}.duckdb"))


@cache
def built() -> Path:
    db = copied(loaded(LARGE), "built")
    bench.save("serving/build", run := measure(recsys(db, "build")))
    if "problem" in run:
        raise RuntimeError(run["problem"])
    return db


def rows(db: Path, sql: str, *parameters: object) -> list[Any]:
    with duckdb.connect(db, read_only=True) as con:
        return con.execute(sql, parameters).fetchall()


def inside(db: Path, task: str, *calls: list[Any]) -> Row:
    return per_call(measure(in_process(task, db, calls), timeout=bench.timeout + len(calls)))


def varied_lists(db: Path) -> Row:
    """Ask for users evenly spaced from the least to the most active."""
    users = rows(db, USERS_BY_ACTIVITY)
    places = (step * (len(users) - 1) // (LIVE_USERS - 1) for step in range(LIVE_USERS))
    return inside(db, "query", *([ONE_LIST, *users[place]] for place in places))


def repeated(command: list[object]) -> Row:
    return typical(lambda: bench.measure(command), 1 if bench.smoke else 11)


def serving() -> None:
    jobs = {
        "sql, nothing built": lambda: varied_lists(loaded(LARGE)),
        "import duckdb": lambda: repeated([sys.executable, "-c", "import duckdb"]),
        "command, nothing built": lambda: repeated(recsys(loaded(LARGE), "recommend", "--user", 42)),
        "unfiltered live scan": lambda: refusal(
            inside(loaded(LARGE), "query", ["SELECT * FROM collab_recommendations"]), "Filter on user_id"
        ),
        "sql, built": lambda: varied_lists(built()),
        "command, built": lambda: repeated(recsys(built(), "recommend", "--user", 42)),
    }
    for name, job in jobs.items():
        bench.run(f"serving/{name}", job)
    if bench.wants("serving/build"):
        built()
    results = bench.under("serving")
    for name, row in results.items():
        if name.startswith("command") and "import duckdb" in results:
            row["note"] = f"{row['seconds'] / results['import duckdb']['seconds']:.2f} times `import duckdb`"
    show(f"Serving {LARGE}", results)


def previews() -> None:
    if bench.wants_under("previews"):
        for view, _ in rows(loaded(LARGE), VIEWS):
            sql = f'SELECT * FROM "{view}" LIMIT 100'
            bench.run(f"previews/{view}", lambda sql=sql: guarded(built(), sql))
    show(f"Previews of {LARGE}, built", slowest(bench.under("previews")))


def guarded(db: Path, *call: object) -> Row:
    """Time a query that may be refused with advice on what to run."""
    run = inside(db, "query", list(call))
    return refusal(run, "`recsys ") if "problem" in run else run


def calls(user: object, other: object, movie: object) -> dict[str, tuple[str, dict[str, Any], list[str]]]:
    """List the methods to sweep, each with its keywords and those that the command takes by position."""
    place = str(bench.scratch)
    return {
        "status": ("status", {}, []),
        "models": ("models", {}, []),
        "recommend user": ("recommend", {"user": user}, []),
        "recommend filtered": ("recommend", {"user": user, "where": "n_ratings < 20000", "n": 100}, []),
        "recommend reranked": ("recommend", {"user": user, "diversity": 0.5, "novelty": 0.5}, []),
        "recommend together": ("recommend", {"user": [user, other], "together": True}, []),
        "recommend like": ("recommend", {"like": movie}, []),
        "recommend all": ("recommend", {"all": True}, []),
        "similar": ("similar", {"movie": movie}, ["movie"]),
        "predict": ("predict", {"user": user, "movie": movie}, []),
        "explain": ("explain", {"user": user, "movie": movie}, []),
        "neighbours": ("neighbours", {"user": user}, []),
        "sql": ("sql", {"query": "SELECT count(*) FROM ratings"}, ["query"]),
        "show-sql": ("show_sql", {"name": "collab"}, ["name"]),
        "rate": ("rate", {"user": user, "movie": movie, "rating": 4}, ["user", "movie", "rating"]),
        "forget": ("forget", {"user": user}, ["user"]),
        "build": ("build", {}, []),
        "stats": ("stats", {}, []),
        "evaluate": ("evaluate", {}, []),
        "split": ("split", {"folder": f"{place}/split", "replace": True}, ["folder"]),
        "tune for 5 s": ("tune", {"budget": 5}, []),
        "report": ("report", {"path": f"{place}/report.html"}, ["path"]),
        "export": ("export", {"path": f"{place}/export"}, ["path"]),
    }


def spelled(method: str, keywords: dict[str, Any], by_position: list[str]) -> list[object]:
    """Spell a call of the Python API as a command."""
    words: list[object] = [method.replace("_", "-"), *(keywords[name] for name in by_position)]
    for name, given in keywords.items():
        for value in [] if name in by_position else given if isinstance(given, list) else [given]:
            words += ["-n" if name == "n" else f"--{name}", *([] if value is True else [value])]
    return words


def sweep(data: str) -> None:
    db = loaded(data)
    users = rows(db, USERS_BY_ACTIVITY)
    (user,), (other,) = users[len(users) // 2], users[len(users) * 9 // 10]
    ((movie,),) = rows(db, MOST_RATED_UNSEEN, user)

    def command(*arguments: object) -> Row:
        return bench.measure(recsys(copied(db), *arguments))

    jobs: dict[str, Any] = {}
    for model in json.loads(prepare(recsys(db, "models", "--format=json"))):
        jobs[f"model/{model['name']}"] = (command, "recommend", "--user", user, "--model", model["name"])
    for name, (method, keywords, by_position) in calls(user, other, movie).items():
        jobs[f"cli/{name}"] = (command, *spelled(method, keywords, by_position))
        jobs[f"python/{name}"] = (lambda *call: inside(copied(db), "method", list(call)), method, keywords)
    jobs["cli/load"] = (lambda: bench.measure([*load(data, copied(db)), "--replace"]),)
    jobs["cli/demo"] = (lambda: bench.measure(recsys(bench.scratch / f"demo-{data}.duckdb", "demo")),)
    jobs["cli/models add"] = (command, "models", "add", "item_knn")
    for view, has_users in rows(db, VIEWS):
        sql = f'SELECT * FROM "{view}"'
        jobs[f"view/{view}"] = (guarded, db, *([f"{sql} WHERE user_id = ?", user] if has_users else [sql]))
    for macro, arguments in {
        "recommend(?)": [user],
        "recommend(?, novelty := 0.5)": [user],
        "recommend_like([?])": [movie],
        "recommend_together([?, ?])": [user, other],
        "similar_movies(?)": [movie],
        "explain_score(?, ?)": [user, movie],
    }.items():
        jobs[f"macro/{macro}"] = (guarded, db, f"FROM {macro}", *arguments)
    for name, job in jobs.items():
        bench.run(f"sweep/{data}/{name}", *job)


def slowest(results: dict[str, Row]) -> dict[str, Row]:
    return dict(sorted(results.items(), key=lambda result: -result[1]["seconds"]))


def show(title: str, results: dict[str, Row]) -> None:
    body = ([name, row["seconds"], row["peak_mb"], remark(row)] for name, row in results.items())
    print_table(f"{title} (DuckDB {duckdb.__version__})", ["item", "s", "peak MB", ""], body)


if __name__ == "__main__":
    serving()
    previews()
    for data in SWEPT:
        if bench.wants_under(f"sweep/{data}"):
            sweep(data)
    show("Sweep, slowest first", slowest(bench.under("sweep")))
