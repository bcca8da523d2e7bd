"""Spark against DuckDB, on one small cluster. With RECSYS_SPARK_FULL=1 the data is ml-100k."""

import os
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import recsys_db
from recsys_db import RecsysError
from recsys_db.spark import build, cluster

pytest.importorskip("pyspark")
pytest.importorskip("sqlglot")

DEMO = Path(__file__).parent.parent / "data"
FULL = bool(os.environ.get("RECSYS_SPARK_FULL"))
LIST = ["user_id", "rank", "movie_id", "score", "predicted_rating", "source", "reason"]


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        if not FULL:  # Jobs this short never repay Java's optimising compiler.
            patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        with cluster.session("local-cluster[2,1,1024]") as session:
            yield session


@pytest.fixture(scope="module")
def sample(request, tmp_path_factory):
    """A database, the same ratings as Parquet, and the movies file."""
    folder = tmp_path_factory.mktemp("spark")
    data = request.getfixturevalue("real_data") / "ml-100k" if FULL else DEMO
    db = recsys_db.connect(folder / "recsys.duckdb")
    db.load(data)
    if not FULL:
        db.rate(9001, 1, 5)  # Too few ratings for neighbours, so fallbacks fill this list.
        db.rate(9002, 2, None)
    duckdb.from_df(db.sql("FROM ratings")).write_parquet(str(folder / "ratings.parquet"))
    return db, folder / "ratings.parquet", data / ("u.item" if FULL else "movies.csv")


@pytest.fixture(scope="module")
def built(spark, sample, tmp_path_factory):
    """A function that returns a model's output folder, built once."""
    root = tmp_path_factory.mktemp("built")

    def get(model):
        if not (root / model).exists():
            build(spark, sample[1], root / model, model=model, movies=sample[2])
        return root / model

    return get


def rows(folder, order="ALL"):
    return duckdb.read_parquet(f"{folder}/*.parquet").order(order).df()


def assert_same(ours, theirs):
    assert len(theirs)
    # Both engines round to 9 decimals, so noise can move a value by one unit there.
    pd.testing.assert_frame_equal(ours[list(theirs)], theirs, check_dtype=False, rtol=0, atol=1.001e-9)


def served(db):
    return db.sql("FROM recommendations ORDER BY user_id, rank")[LIST]


@pytest.mark.parametrize("model", ["collab", "content", "item_knn"] + ["hybrid", "taste", "popular"] * FULL)
def test_same_neighbours_and_lists_as_duckdb(model, built, sample, copy_of):
    db, imported = copy_of(sample[0]), copy_of(sample[0], "imported.duckdb")
    db.set_default(model)
    db.build()
    assert_same(rows(built(model) / "recommendations"), served(db))
    imported.import_build(built(model), default=True)
    assert_same(imported.sql("FROM recsys_internal.lists ORDER BY user_id, rank"), served(db))
    assert not imported.sql("FROM models").is_stale.any()
    if model in ("content", "popular"):
        assert not (built(model) / "neighbours").exists()
    else:
        assert_same(rows(built(model) / "neighbours"), db.sql(f"FROM {model}_neighbours ORDER BY ALL"))


def test_users_whose_ratings_differ_are_served_live(built, sample, copy_of, cli):
    db = copy_of(sample[0])
    first = rows(built("collab") / "recommendations").query("rank == 1").set_index("user_id").movie_id
    db.rate(1, int(first[1]), 1)
    db.forget(3)
    db.sql("INSERT INTO users (user_id) VALUES (9999)")
    result = cli(db, "build", "--from-spark", built("collab"))
    assert "as they are now: 1." in result.stderr and "no ratings in this file: 1." in result.stderr
    db.rate(2, int(first[2]), 1)
    for user in (1, 2, 9999):
        live = db.sql(f"FROM collab_recommendations WHERE user_id = {user} ORDER BY rank")[LIST]
        assert_same(db.sql(f"FROM recommendations WHERE user_id = {user} ORDER BY rank"), live)
    assert db.sql("FROM recsys_internal.lists WHERE user_id IN (1, 3)").empty
    assert db.sql("FROM models WHERE is_default").is_stale.all()


def test_a_file_with_another_model_scale_genres_or_ratings_is_refused(built, sample, copy_of):
    for change, model, message in [
        ("SELECT 1", "item_knn", "Spark built item_knn, but the file serves collab"),
        (
            "UPDATE recsys_internal.installed_models SET changes = '{\"k\": 7}' WHERE name = 'collab'",
            "collab",
            "k=100",
        ),
        ("UPDATE recsys_internal.settings SET scale_high = 10", "collab", "same --scale"),
        (
            "UPDATE ratings SET rating = 6 - rating + 0.25; DELETE FROM ratings WHERE rating IS NULL",
            "collab",
            "No user has",
        ),
        ("DELETE FROM movie_genres WHERE movie_id = 1", "content", "genres are not those"),
    ]:
        db = copy_of(sample[0])
        with duckdb.connect(db.store.path) as con:
            con.execute(change)
        with pytest.raises(RecsysError, match=message):
            db.import_build(built(model), default=model == "content")
        assert db.status().lists_built_at.isna().all()


def test_a_failed_job_leaves_earlier_output_and_the_session_whole(spark, built, sample, tmp_path):
    output = shutil.copytree(built("collab"), tmp_path / "output")
    before = {path: path.is_file() and path.read_bytes() for path in output.rglob("*")}
    settings = spark.conf.getAll
    with pytest.raises(RecsysError, match=r"job failed.*CAST_INVALID_INPUT") as failure:
        build(spark, sample[1], output, model="popular", movies=sample[2], set={"where": "title::DOUBLE > 0"})
    assert "\n" not in str(failure.value)
    assert {path: path.is_file() and path.read_bytes() for path in output.rglob("*")} == before
    assert spark.conf.getAll == settings
    assert spark.sql("SHOW VIEWS").isEmpty()


def test_an_untidy_table_is_read_as_load_reads_it(spark, built, tmp_path):
    table = """SELECT * FROM VALUES
        ('007', 10.0D, '4,5', '2020-01-02'), ('007', 10.0D, '1', '2020-01-01'), (' 7', 9.0D, '0.5', NULL),
        ('7', 2.0D, '', NULL), ('8', 9.0D, '3', NULL), ('8', 9.0D, '3', NULL), (NULL, NULL, NULL, NULL)
        AS given (`User ID`, ItemId, Stars, `Date`)"""
    output = shutil.copytree(built("collab"), tmp_path / "output")
    spark.sql(table).createTempView("untidy")
    try:
        build(spark, "untidy", output, model="popular", n=2, movies=spark.sql("SELECT 9 AS id, 'Up' AS title"))
    finally:
        spark.catalog.dropTempView("untidy")
    assert {path.name for path in output.glob("[!.]*")} == {"build.json", "recommendations", "fingerprints"}
    (tmp_path / "tidy.csv").write_text("user,movie,rating\n007,10,4.5\n7,9,0.5\n7,2,\n8,9,3\n")
    db = recsys_db.connect(tmp_path / "tidy.duckdb")
    db.load(tmp_path / "tidy.csv")
    db.import_build(output, default=True)
    expected = db.sql("FROM popular_recommendations WHERE rank <= 2 ORDER BY user_id, rank")[LIST]
    lists = db.sql("FROM recsys_internal.lists ORDER BY user_id, rank")
    assert_same(lists, expected)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("(1, 1, 4), (1, 1, 5) AS t (user, movie, rating)", "User 1 has several ratings of movie 1"),
        ("(1, 1, 'good') AS t (user, movie, rating)", '"good" is not a number'),
        ("(1, 1, 4) AS t (user, movie, mark)", "no rating column"),
    ],
)
def test_bad_ratings_are_refused(spark, tmp_path, values, message):
    with pytest.raises(RecsysError, match=message):
        build(spark, spark.sql(f"SELECT * FROM VALUES {values}"), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_no_build_made_is_not_replaced(spark, sample, tmp_path):
    (tmp_path / "recommendations").mkdir()
    with pytest.raises(RecsysError, match="not part of a finished build"):
        build(spark, sample[1], tmp_path)


def test_translated_expressions_give_duckdbs_values(spark):
    from recsys_db.spark import dialect

    sql = """SELECT
        round(1 / 1024, 9) AS a, round(-1 / 1024, 9) AS b, round(1.005::DOUBLE, 2) AS c,
        round(3e12 + 0.5) AS d, 0.1 / 3 AS e, 7 // 2 AS f, -7 // 2 AS g,
        2.7::DOUBLE::INTEGER AS h, 2.5::DOUBLE::INTEGER AS i,
        concat('a', NULL, 1) AS j, log(100) AS k, 'it''s \\n' AS l, arg_max(x, y) AS m
    FROM (SELECT 1 AS x, 1 AS y UNION ALL SELECT NULL AS x, 2 AS y) AS given"""
    translated = dialect.spell(dialect.parse(sql, {}, "a test"), "a test")
    assert tuple(spark.sql(translated).head()) == duckdb.sql(sql).fetchall()[0]
