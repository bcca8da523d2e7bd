"""Published and independently calculated values on real data."""

import numpy as np
import pandas as pd
import pytest

import recsys_db

SIX = {"abs": 5.1e-7}


@pytest.fixture(scope="module")
def small(loaded):
    return loaded("ml-latest-small-2016")


def test_average_ratings(small):
    found = small.sql("SELECT avg_rating FROM movie_stats WHERE movie_id IN (2959, 48780, 74458) ORDER BY movie_id")
    assert found.avg_rating.tolist() == pytest.approx([4.17822, 4.125, 3.79412], abs=5e-6)


@pytest.mark.parametrize(("user", "passing"), [(1, 13), (2, 107), (42, 252)])
def test_pairs_that_pass_both_thresholds(small, user, passing):
    pairs = small.sql(f"FROM collab_similarity WHERE user_id = {user}")
    assert ((pairs.similarity > 0.2) & (pairs.overlap >= 5)).sum() == passing
    assert len(small.neighbours(user)) == min(passing, 100)


def test_single_similarities(small):
    pairs = small.sql("FROM collab_similarity WHERE user_id IN (2, 42)").set_index(["user_id", "neighbour_id"])
    assert pairs.loc[42, 73].tolist() == pytest.approx([0.299425, 68], **SIX)
    assert pairs.similarity[2, 402] == 0.2
    assert (42, 46) not in pairs.index
    assert 402 not in set(small.neighbours(2, set={"k": 0}).neighbour_id)


def test_content_for_three_favourites(small):
    found = small.recommend(like=["fight club", "the prestige", 74458], model="content")
    assert found.movie_id.tolist() == [349, 150548, 74510, 293, 79132, 73017, 8798, 49530, 628, 4848]


@pytest.fixture(scope="module")
def coursera(real_data, tmp_path_factory):
    db = recsys_db.connect(tmp_path_factory.mktemp("coursera") / "recsys.duckdb")
    db.load(real_data / "coursera" / "ratings.csv")
    return db


def test_cosine_between_movies(coursera):
    found = coursera.similar(1, n=30, model="item_cosine").set_index("movie_id").similarity
    assert found[[1210, 356, 318, 260]].tolist() == pytest.approx([0.644995, 0.580540, 0.667424, 0.747409], **SIX)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("item_cosine", [3.138513, 3.121772, 2.774215, 2.708550, 2.780218]),
        ("item_centred", [2.597612, 2.025099, 2.789617, 2.904472, 3.095917]),
    ],
)
def test_item_predictions(coursera, model, expected):
    pairs = [(755, 318), (755, 296), (5277, 1210), (5277, 356), (5277, 2028)]
    found = coursera.predict(pairs=pd.DataFrame(pairs, columns=["user_id", "movie_id"]), model=model)
    assert found.set_index(["user_id", "movie_id"]).predicted_rating[pairs].tolist() == pytest.approx(expected, **SIX)


@pytest.fixture(scope="module")
def tutorial(real_data, tmp_path_factory):
    """The tutorial's training part in a database, and its test part."""
    folder = real_data / "ml-1m-sample"
    everything, test = pd.read_csv(folder / "ratings.csv"), pd.read_csv(folder / "test.csv")
    db = recsys_db.connect(tmp_path_factory.mktemp("tutorial") / "recsys.duckdb")
    db.load(pd.concat([everything, test]).drop_duplicates(keep=False), users=folder / "users.dat")
    return db, test


@pytest.mark.parametrize(
    ("model", "attribute", "expected"),
    [
        ("constant", None, 1.257164),
        ("global_mean", None, 1.129754),
        ("user_mean", None, 1.268447),
        ("movie_mean", None, 1.145472),
        ("group_mean", "gender", 1.195306),
        ("group_mean", "age", 1.215150),
        ("group_mean", "occupation", 1.201890),
        ("group_mean", "zip", 1.145798),
        ("user_pearson", None, 1.149747),
        ("user_cosine", None, 1.151887),
        ("user_euclidean", None, 1.151786),
        ("user_tanimoto", None, 1.151889),
        ("user_jaccard", None, 1.151764),
    ],
)
def test_tutorial_rmse(tutorial, model, attribute, expected):
    db, test = tutorial
    both = test.merge(db.predict(pairs=test, model=model, set=attribute and {"attribute": attribute}))
    assert len(both) == len(test)
    assert np.sqrt(((both.rating - both.predicted_rating) ** 2).mean()) == pytest.approx(expected, **SIX)
