"""What a Spark build says of itself, in `build.json`."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from recsys_db.errors import RecsysError

FILE = "build.json"
PARTS = ("recommendations", "neighbours", "fingerprints")
# What a file and a build must agree on.
SETTINGS = ("scale_low", "scale_high", "implicit", "user_type", "movie_type")


@dataclass(frozen=True)
class Manifest:
    """The model, the data and the size of a build."""

    release: str
    model: str
    changes: dict[str, Any]  # the parameters that differ from the built-in model's
    n: int
    scale_low: float
    scale_high: float
    implicit: bool
    user_type: str
    movie_type: str
    genres: str | None  # a fingerprint, if the model reads genres
    n_ratings: int
    n_users: int
    joined_rows: int  # by the pair statistics

    def write(self, folder: Path) -> Path:
        """Write the file, and return its path."""
        (folder / FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")
        return folder / FILE

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        """Read the file."""
        try:
            return cls(**json.loads((folder / FILE).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError) as error:
            raise RecsysError(f"{folder} is not the output of a finished Spark build: {error}") from error
