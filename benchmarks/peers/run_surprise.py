"""Surprise: rating predictors. It has no way to use a second core for one model."""

import csv
from pathlib import Path
from typing import Any

import surprise
from tasks import PREDICTIONS, main, write


def predictions(train: str, test: str, output: str, model: str, scale: tuple[float, float], **settings: Any) -> None:
    reader = surprise.Reader(line_format="user item rating", sep=",", skip_lines=1, rating_scale=scale)
    trainset = surprise.Dataset.load_from_file(train, reader).build_full_trainset()
    predictor = getattr(surprise, model)(verbose=False, **settings).fit(trainset)
    _, *rows = csv.reader(Path(test).read_text().splitlines())
    write(output, PREDICTIONS, ((row[0], row[1], predictor.predict(row[0], row[1]).est) for row in rows))


if __name__ == "__main__":
    main(predictions)
