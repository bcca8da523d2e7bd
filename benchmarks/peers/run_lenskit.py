"""LensKit: user and item kNN, through its standard pipelines and batch runner."""

import pickle
from pathlib import Path
from typing import Any

from lenskit import Pipeline, batch, recommend
from lenskit.data import ItemListCollection, from_interactions_df
from lenskit.knn import ItemKNNScorer, UserKNNScorer
from lenskit.pipeline import predict_pipeline, topn_pipeline
from pandas import DataFrame, read_csv
from tasks import DEPTH, LISTS, PREDICTIONS, main

SCORERS = {"user": UserKNNScorer, "item": ItemKNNScorer}


def read(path: str) -> DataFrame:
    rows = read_csv(path, engine="pyarrow", usecols=["user_id", "movie_id", "rating"])
    return rows.rename(columns={"movie_id": "item_id"}).astype({"rating": "float32"})


def ranker(ratings: DataFrame, model: str, **settings: Any) -> Pipeline:
    pipeline = topn_pipeline(SCORERS[model](**settings), n=DEPTH)
    pipeline.train(from_interactions_df(ratings))
    return pipeline


def lists(train: str, output: str, workers: int, **settings: Any) -> None:
    ratings = read(train)
    rows = batch.recommend(ranker(ratings, **settings), ratings["user_id"].unique(), n_jobs=workers).to_df()
    rows[["user_id", "rank", "item_id"]].to_csv(output, header=LISTS.split(","), index=False)


def predictions(
    train: str, test: str, output: str, workers: int, model: str, scale: tuple[float, float], **settings: Any
) -> None:
    pipeline = predict_pipeline(SCORERS[model](**settings))
    pipeline.train(from_interactions_df(read(train)))
    pairs = ItemListCollection.from_df(read(test)[["user_id", "item_id"]], ["user_id"])
    rows = batch.predict(pipeline, pairs, n_jobs=workers).to_df()
    rows["score"] = rows["score"].clip(*scale)
    rows[["user_id", "item_id", "score"]].to_csv(output, header=PREDICTIONS.split(","), index=False)


def save(train: str, folder: str, **settings: Any) -> None:
    Path(folder, "pipeline.pickle").write_bytes(pickle.dumps(ranker(read(train), **settings), protocol=5))


def one_list(folder: str, user: int) -> None:
    print(recommend(pickle.loads(Path(folder, "pipeline.pickle").read_bytes()), user, DEPTH).ids())


if __name__ == "__main__":
    main(lists, predictions, save, one_list)
