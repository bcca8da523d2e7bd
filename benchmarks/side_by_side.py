"""recsys-db and its peers on the same ml-1m files and cores. The results are named JOB/LIBRARY/MODEL.

The jobs are user_lists, item_lists, user_predictions, item_predictions, binary_lists, new_rating, saved_model
and training. Time and memory are the whole process's; a short job is the median of up to five runs.
The peers always read train.csv. Our time includes `recsys load` where a job says "from the file".

Example: side_by_side.py binary_lists '*/ours' --skip training
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import pandas as pd
from harness import (
    Bench,
    Row,
    changes,
    in_process,
    metric,
    peer,
    per_call,
    prepare,
    print_table,
    recsys,
    remark,
    typical,
)
from splits import DATA_SETS, PAIR

bench = Bench("side_by_side", __doc__, timeout=900)
DATA_SET = DATA_SETS["ml-100k" if bench.smoke else "ml-1m"]
TRAIN, TEST = DATA_SET.file("train"), DATA_SET.file("test")
OUTPUT = bench.scratch / "output.csv"
REPEATS = 1 if bench.smoke else 5
USER = 42

LISTS = ["recommend", "--all"]
PREDICTIONS = ["predict", "--pairs", TEST]
NEAREST_RATERS = {"k": 40, "k_among": "raters", "centre": "true"}
COSINE_50 = {"model": "cosine", "K": 50}
LENSKIT_ITEMS = {"model": "item", "max_nbrs": 20, "save_nbrs": 200}


@cache
def loaded() -> Path:
    db = bench.scratch / "loaded.duckdb"
    prepare(DATA_SET.load(db))
    return db


def ours(task: list[object], model: str, *, from_file: bool = False, **parameters: object) -> Row:
    db = bench.scratch / "new.duckdb" if from_file else loaded()
    commands = [DATA_SET.load(db, described=False)] if from_file else []
    commands.append(recsys(db, *task, "--model", model, *changes(**parameters), "--output", OUTPUT))

    def attempt() -> Row:
        if from_file:
            db.unlink(missing_ok=True)
        return bench.measure(*commands)

    return DATA_SET.scored(typical(attempt, REPEATS), OUTPUT)


def their_lists(library: str, **settings: object) -> Row:
    command = peer(library, "lists", TRAIN, OUTPUT, **settings)
    return DATA_SET.scored(typical(lambda: bench.measure(command), REPEATS), OUTPUT)


def their_predictions(library: str, **settings: object) -> Row:
    command = peer(library, "predictions", TRAIN, TEST, OUTPUT, scale=DATA_SET.scale, **settings)
    return DATA_SET.scored(typical(lambda: bench.measure(command), REPEATS), OUTPUT)


def after_new_rating(way: str) -> Row:
    """Give the median time, inside a process, to add a rating of an unseen movie and list the user's best."""
    held_out = pd.read_csv(TEST)
    known = held_out[held_out["movie_id"].isin(pd.read_csv(TRAIN)["movie_id"])]
    new = known.drop_duplicates("user_id").sample(3 * REPEATS, random_state=0)[PAIR].to_numpy().tolist()
    if way == "refit":
        run = bench.measure(peer("implicit", "refit", TRAIN, new_ratings=new, **COSINE_50))
    else:
        db = Path(shutil.copy(loaded(), bench.scratch / "rated.duckdb"))
        run = bench.measure(in_process(f"rate_by_{way}", db, new))
    return per_call(run)


def our_saved_list() -> Row:
    db = Path(shutil.copy(loaded(), bench.scratch / "built.duckdb"))
    prepare(recsys(db, "build"), recsys(db, *LISTS, "--output", OUTPUT))
    return DATA_SET.scored(typical(lambda: bench.measure(recsys(db, "recommend", "--user", USER)), REPEATS), OUTPUT)


def their_saved_list(library: str, **settings: object) -> Row:
    prepare(peer(library, "save", TRAIN, bench.scratch, **settings))
    return typical(lambda: bench.measure(peer(library, "one_list", bench.scratch, user=USER)), REPEATS)


lenskit_lists = partial(their_lists, "lenskit", workers=os.cpu_count())
lenskit_predictions = partial(their_predictions, "lenskit", workers=os.cpu_count(), max_nbrs=40)
surprise_knn = partial(their_predictions, "surprise", model="KNNWithMeans", k=40)

# LensKit ranks by predicted rating, which makes poor lists, so it also runs in its implicit-feedback mode.
# It predicts by the cosine of centred ratings, so we also run with that formula.
# Its workers take seconds to start, so the shorter jobs also run without them.
JOBS: dict[str, tuple[str, dict[str, Callable[[], Row]]]] = {
    "user_lists": (
        "Top 10 for all users, user kNN on ratings, from the file",
        {
            "ours/collab": partial(ours, LISTS, "collab", from_file=True),
            "ours/taste": partial(ours, LISTS, "taste", from_file=True),
            "lenskit/ratings": partial(lenskit_lists, model="user", max_nbrs=30, min_nbrs=5),
            "lenskit/implicit": partial(lenskit_lists, model="user", max_nbrs=30, feedback="implicit"),
        },
    ),
    "item_lists": (
        "Top 10 for all users, item kNN on ratings",
        {
            "ours/item_knn": partial(ours, LISTS, "item_knn", compare="liking"),
            "ours/centred": partial(ours, LISTS, "item_knn", compare="movie_centred"),
            "lenskit/ratings": partial(lenskit_lists, **LENSKIT_ITEMS, min_nbrs=5),
            "lenskit/implicit": partial(lenskit_lists, **LENSKIT_ITEMS, feedback="implicit"),
        },
    ),
    "user_predictions": (
        "Fit and predict the test ratings, user Pearson, k = 40",
        {
            "ours/pearson": partial(ours, PREDICTIONS, "user_cosine", measure="pearson", **NEAREST_RATERS),
            "ours/centred": partial(ours, PREDICTIONS, "user_cosine", compare="user_centred", **NEAREST_RATERS),
            "lenskit/centred": partial(lenskit_predictions, model="user"),
            "lenskit/one_worker": partial(lenskit_predictions, model="user", workers=1),
            "surprise/pearson": partial(surprise_knn, sim_options={"name": "pearson"}),
        },
    ),
    "item_predictions": (
        "Fit and predict the test ratings, item kNN, k = 40",
        {
            "ours/pearson": partial(ours, PREDICTIONS, "item_cosine", measure="pearson", **NEAREST_RATERS),
            "ours/centred": partial(ours, PREDICTIONS, "item_cosine", compare="movie_centred", **NEAREST_RATERS),
            "lenskit/centred": partial(lenskit_predictions, model="item"),
            "lenskit/one_worker": partial(lenskit_predictions, model="item", workers=1),
            "surprise/pearson": partial(surprise_knn, sim_options={"name": "pearson", "user_based": False}),
        },
    ),
    "binary_lists": (
        "Top 10 for all users, item cosine on 0/1 data, 50 neighbours, from the file",
        {
            "ours/item_knn": partial(ours, LISTS, "item_knn", from_file=True, vote_power=0),
            "implicit/cosine": partial(their_lists, "implicit", **COSINE_50),
        },
    ),
    "new_rating": (
        "One new rating, then that user's exact list, in a running process",
        {
            "ours/sql": partial(after_new_rating, "sql"),
            "ours/python": partial(after_new_rating, "python"),
            "implicit/refit": partial(after_new_rating, "refit"),
        },
    ),
    "saved_model": (
        "One user's list from a saved model",
        {
            "ours/collab": our_saved_list,
            "lenskit/item": partial(their_saved_list, "lenskit", **LENSKIT_ITEMS, feedback="implicit"),
            "implicit/cosine": partial(their_saved_list, "implicit", **COSINE_50),
        },
    ),
    "training": (
        "Train a factor model and predict the test ratings",
        {
            "ours/blend": partial(ours, PREDICTIONS, "blend"),
            "surprise/svdpp": partial(
                their_predictions,
                "surprise",
                model="SVDpp",
                cache_ratings=True,
                random_state=0,
                n_epochs=1 if bench.smoke else 20,
            ),
        },
    ),
}


def ratios(theirs: Row, results: dict[str, Row]) -> str:
    """Write a peer's time over each of ours. For a peer that was stopped, that is a lower bound."""
    if "problem" in theirs and "stopped" not in theirs:
        return ""
    finished = {name: row for name, row in results.items() if name.startswith("ours/") and "problem" not in row}
    bound = "over " if "stopped" in theirs else ""
    return ", ".join(
        f"{bound}{theirs['seconds'] / row['seconds']:.2f} ({name.removeprefix('ours/')})"
        for name, row in finished.items()
    )


def report(job: str, title: str, names: list[str]) -> None:
    results = {name: row for name in names if (row := bench.saved(f"{job}/{name}"))}
    print_table(
        f"{title} ({DATA_SET.name})",
        ["run", "s", "peak MB", "their time / ours", "nDCG@10", "RMSE", ""],
        (
            [
                name,
                row["seconds"],
                row["peak_mb"],
                "" if name.startswith("ours/") else ratios(row, results),
                metric(row, "ndcg"),
                metric(row, "rmse"),
                remark(row),
            ]
            for name, row in results.items()
        ),
    )


if __name__ == "__main__":
    for job, (title, contenders) in JOBS.items():
        for name, contender in contenders.items():
            bench.run(f"{job}/{name}", contender)
        report(job, title, list(contenders))
