"""`stats` against pandas."""

import pandas as pd
import pytest

import recsys_db
from recsys_db import RecsysError

FIGURES = ["count", "mean", "std"]


@pytest.fixture(scope="module")
def rows(demo):
    return demo.sql("FROM ratings JOIN users USING (user_id)")


def test_the_overview(demo, rows):
    ours, raters = demo.stats().set_index(["section", "statistic"]), rows.movie_id.value_counts()
    assert ours["count"]["size", "ratings"] == len(rows)
    assert ours.value["size", "sparsity"] == pytest.approx(1 - len(rows) / rows.user_id.nunique() / len(raters))
    assert ours.value["ratings per movie", "median"] == raters.median()
    assert ours.value["rating", "standard deviation"] == pytest.approx(rows.rating.std())
    assert dict(ours["count"]["distribution"]) == {f"{r:g}": n for r, n in rows.rating.value_counts().items()}
    head = raters.head(-(-len(raters) // 10))
    assert list(ours.loc[("long tail", "most rated 10% of movies")]) == pytest.approx(
        [len(head), head.sum() / len(rows)]
    )


def test_by_genre(demo):
    tagged = demo.sql("FROM ratings JOIN movie_genres USING (movie_id) JOIN genres USING (genre_id)")
    theirs = tagged.groupby("name").rating.agg(FIGURES).rename_axis("genre").reset_index()
    pd.testing.assert_frame_equal(demo.stats("genre"), theirs)


def test_two_attributes_make_a_pivot_or_a_long_table(demo, rows):
    theirs = rows.groupby(["age", "taste"]).rating.agg(FIGURES)
    pd.testing.assert_frame_equal(demo.stats(["AGE", "taste"], long=True), theirs.reset_index())
    pivot = demo.stats(["age", "taste"]).set_index("age")
    for (age, taste), figures in theirs.iterrows():
        assert [pivot.loc[age, f"{taste}_{figure}"] for figure in FIGURES] == pytest.approx(list(figures))


def test_odd_text_missing_attributes_and_a_continuous_scale(tmp_path):
    db, odd = recsys_db.connect(tmp_path / "recsys.duckdb"), 'it\'s "{{ x }}"'
    ratings = pd.DataFrame(
        {"user_id": [1, 2, 3] * 27, "movie_id": range(81), "rating": [r / 4 - 10 for r in range(81)]}
    )
    db.load(ratings, users=pd.DataFrame({"user_id": [1, 2], odd: [odd, "<b>"], "count": ["a", "a"]}))
    pivot = db.stats(["count", odd])
    assert list(pivot[f"{odd}_count"]) == [27, 0] and list(pivot["unknown_count"]) == [0, 27]
    bands = db.stats().query("section == 'distribution'")
    assert list(bands["count"]) == [8] * 9 + [9] and bands.statistic.iloc[0] == "-10 to -8"
    with pytest.raises(RecsysError, match="no 'genre' to group by"):
        db.stats("genre")


def test_too_wide_a_pivot_is_refused(demo, cli):
    result = cli(demo, "stats", "--by", "age", "--by", "title")
    assert result.exit_code == 1 and "--long" in result.stderr
