"""The plans for large jobs give the rows of the plain formulas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_db import runner
from recsys_db.catalogue import built_in
from recsys_db.compose import query
from recsys_db.plan import Plan
from recsys_db.templates import Sql

PACKABLE = [[1, 2, 3, 4, 5], [0.5, 1, 2.5, 5], [0, 10], [3]]
NOT_PACKABLE = [[1, 2.3, 5], [-10, 0, 10], [1, 2000]]


def some_ratings(seed, values, users, movies):
    rng = np.random.default_rng(seed)
    user, movie = np.nonzero(rng.random((users, movies)) < 0.5)
    return pd.DataFrame({"user_id": user - 7, "movie_id": movie + 1, "rating": rng.choice(values, len(user)) * 1.0})


def both_plans(demo, ratings, template, model, cells=2000):
    """Return a step's rows from blocks and from one plain query, and whether the blocks' sums were packed."""
    with demo.store.reading() as session, pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "CELLS_PER_BLOCK", cells)
        session.con.register("frame", ratings.assign(rated_at=pd.NaT))
        table = session.keep(Sql("memory.main.given"), "FROM frame")
        people = session.keep(Sql("memory.main.raters"), "SELECT DISTINCT user_id FROM frame")
        step = Plan(session.settings, model, {"ratings": table, "people": people}, depth=5).ref(template)
        blocks = runner.Runner(session)
        is_packed = bool(blocks._array_plan(step, model.parameters.get("axis", "user") + "_id")[1])
        fast, plain = (
            session.con.sql(f"FROM ({sql}) ORDER BY 1, 2").df() for sql in (f"FROM {blocks.table(step)}", query(step))
        )
    pd.testing.assert_frame_equal(fast, plain, check_dtype=False, rtol=1e-12, atol=2e-9)
    return fast, is_packed


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from(PACKABLE + NOT_PACKABLE), st.sampled_from(["user", "movie"]))
def test_pair_statistics(demo, seed, values, axis):
    ratings = some_ratings(seed, values, *((90, 12) if axis == "user" else (12, 90)))
    _, is_packed = both_plans(demo, ratings, "similarity/pair_stats", built_in("collab").using(axis=axis))
    assert is_packed == (values in PACKABLE)


@pytest.mark.parametrize(("movies", "fits"), [(1310, True), (1311, False)])
def test_counters_at_their_limit(demo, movies, fits):
    """1,310 ratings of 10 have squares that add up to just under 2^17."""
    ratings = pd.DataFrame({"user_id": np.repeat([1, 2], movies), "movie_id": [*range(movies)] * 2, "rating": 10.0})
    sums, is_packed = both_plans(demo, ratings, "similarity/pair_stats", built_in("collab"), cells=1)
    assert is_packed == fits
    assert sums.iloc[1].tolist() == [1, 2, movies, movies, *[movies * 10] * 2, *[movies * 100] * 3, 0]


@settings(max_examples=16)
@given(
    st.integers(0, 1000),
    st.sampled_from([[1, 5], [1, 2.3, 4, 5]]),
    st.sampled_from(["collab", "taste", "hybrid", "item_knn", "user_jaccard", "item_pearson"]),
    st.sampled_from([{}, {"k": 4}, {"k": 3, "k_among": "raters"}]),
)
def test_lists_with_many_ties(demo, seed, values, name, changes):
    lists, _ = both_plans(demo, some_ratings(seed, values, 50, 24), "serve/lists", built_in(name).using(**changes))
    assert lists.user_id.nunique() == 50
