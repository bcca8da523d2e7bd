"""The packed plan for pair statistics gives the plain one's rows, or stands aside."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_db import runner
from recsys_db.catalogue import built_in
from recsys_db.plan import Plan, query
from recsys_db.templates import Sql

PACKABLE = [[1, 2, 3, 4, 5], [0.5, 1, 2.5, 5], [0, 10], [3]]
NOT_PACKABLE = [[1, 2.3, 5], [-10, 0, 10], [1, 2000], list(range(40))]


def both_plans(demo, ratings, **changes):
    """Return the pair statistics in blocks and in one plain query, and whether the blocks were packed."""
    with demo.store.reading() as session, pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "CELLS_PER_BLOCK", 200)
        session.con.from_df(ratings.assign(rated_at=pd.NaT)).to_table("memory.main.given")
        plan = Plan(session.settings, built_in("collab").using(**changes), {"ratings": Sql("memory.main.given")})
        step, blocks = plan.ref("similarity/pair_stats"), runner.Runner(session)
        is_packed = bool(blocks._packing(step)[0])
        if not is_packed:
            patch.setattr(runner, "CELLS_PER_BLOCK", 10**7)
        rows = [sorted(session.con.sql(sql).fetchall()) for sql in (f"FROM {blocks.table(step)}", query(step))]
    return *rows, is_packed


@settings(max_examples=16)
@given(
    seed=st.integers(0, 1000),
    values=st.sampled_from(PACKABLE + NOT_PACKABLE),
    axis=st.sampled_from(["user", "movie"]),
    as_text=st.booleans(),
)
def test_blocks_equal_the_plain_formula(demo, seed, values, axis, as_text):
    rng = np.random.default_rng(seed)
    many, few = np.nonzero(rng.random((140, 12)) < 0.4)
    ids = (many * 3, few) if axis == "user" else (few, many * 3)
    ratings = pd.DataFrame({"user_id": ids[0], "movie_id": ids[1], "rating": rng.choice(values, len(few)) * 1.0})
    if as_text:
        ratings = ratings.astype({"movie_id": str})
    fast, plain, is_packed = both_plans(demo, ratings, axis=axis)
    assert is_packed == (values in PACKABLE)
    assert [row[:2] for row in fast] == [row[:2] for row in plain]
    np.testing.assert_allclose([row[2:] for row in fast], [row[2:] for row in plain], rtol=0, atol=1e-9)


@pytest.mark.parametrize(("movies", "fits"), [(20_971, True), (20_972, False)])
def test_counters_at_their_limit(demo, movies, fits):
    """20,971 ratings of 10 have squares that add up to just under 2^21."""
    ratings = pd.DataFrame({"user_id": np.repeat([1, 2], movies), "movie_id": [*range(movies)] * 2, "rating": 10.0})
    fast, plain, is_packed = both_plans(demo, ratings)
    assert is_packed == fits
    assert fast == plain
    assert fast[1] == (1, 2, movies, movies, *[movies * 10] * 2, *[movies * 100] * 3, 0)
