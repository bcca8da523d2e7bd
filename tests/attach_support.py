"""A small generated database for testing views and macros. As a script, it runs in another DuckDB."""

import json
import random
import shutil
import sys
from functools import cache
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import recsys_db

GENRES = ["Horror", "Drama|Horror", "Comedy", "Children's|Drama"]
MACRO_CALLS = [
    "recommend(42, genre := 'drama')",
    "recommend_like([1, 2])",
    "recommend_together([42, 43])",
    "similar_movies(1)",
    "explain_score(42, 7)",
]


def write_sample(folder, spell=str):
    """Write ratings by users 36 to 47 of movies 1 to 24 (of 25), with ids spelled by `spell`."""
    folder.mkdir(parents=True)
    rng = random.Random(1)
    ratings = [
        (spell(user), spell(movie), rng.randint(1, 5), 1_600_000_000 + rng.randrange(10**7))
        for user in range(36, 48)
        for movie in rng.sample(range(1, 25), 13)
    ]
    movies = [(spell(movie), f"Film {movie} ({1980 + movie})", GENRES[movie % 4]) for movie in range(1, 26)]
    pd.DataFrame(ratings, columns=["user_id", "movie_id", "rating", "timestamp"]).to_csv(
        folder / "ratings.csv", index=False
    )
    pd.DataFrame(movies, columns=["movie_id", "title", "genres"]).to_csv(folder / "movies.csv", index=False)
    return folder


@cache
def sample_files(folder):
    """Return the sample's file before and after `build`. They are made once: do not write to them."""
    with recsys_db.connect(folder / "attach_live.duckdb") as db:
        db.load(write_sample(folder / "attach_sample"))
    with recsys_db.connect(shutil.copy(db.store.path, folder / "attach_built.duckdb")) as built:
        built.build()
    return {"live": db.store.path, "built": built.store.path}


def same(rows):
    """Stand for these rows, up to the rounding that another order of additions can change."""
    return [pytest.approx(tuple(row), abs=1e-8) for row in rows]


def views(con):
    """List the views of `main`."""
    listing = "FROM duckdb_views() SELECT view_name WHERE schema_name = 'main' AND NOT internal ORDER BY 1"
    return [name for (name,) in con.execute(listing).fetchall()]


def as_json(relation):
    """Write a query whose one cell has all of a relation's rows, so that every client spells them alike."""
    return f"SELECT to_json(list(found))::VARCHAR AS cell FROM (FROM {relation}) AS found"


def from_json(cell):
    """Read that cell. Rows are sorted by what is not a float, which includes every relation's key."""
    rows = [tuple(row.values()) for row in json.loads(cell or "null") or []]
    return sorted(rows, key=lambda row: [str(value) for value in row if not isinstance(value, float)])


def read(con, relations):
    """Return the rows of each relation, through any connection with `execute`."""
    return {name: from_json(con.execute(as_json(name)).fetchall()[0][0]) for name in relations}


def read_file(path, relations=None):
    """Open a file read-only, and return the rows of these relations, or of every view and macro."""
    with duckdb.connect(path, read_only=True) as con:
        return read(con, relations or [*views(con), *MACRO_CALLS])


if __name__ == "__main__":
    given, folder = sys.argv[1], Path(sys.argv[2])
    with recsys_db.connect(folder / "theirs.duckdb") as theirs:
        theirs.load(write_sample(folder / "sample"))
        theirs.build()
    print(json.dumps({"version": duckdb.__version__, "rows": read_file(given)}))
