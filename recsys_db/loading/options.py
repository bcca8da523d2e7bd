"""What a user can say about a file when looking at it is not enough."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from recsys_db.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | list[str] | list[Path] | pd.DataFrame"
Scale: TypeAlias = tuple[float, float]
Values: TypeAlias = str | float | Sequence[str | float] | None

LAYOUTS = ("long", "wide", "users-by-movies", "movies-by-users")
DATE_ORDERS = ("dmy", "mdy")


@dataclass(frozen=True)
class LoadOptions:
    """The options of `recsys load`. A column is given by its name or its position from 1."""

    movies: Source | None = None
    users: Source | None = None
    links: Source | None = None
    append: bool = False
    replace: bool = False
    user_column: str | int | None = None
    movie_column: str | int | None = None
    rating_column: str | int | None = None
    date_column: str | int | None = None
    title_column: str | int | None = None
    layout: str | None = None
    scale: str | Scale | None = None
    unrated: Values = None
    ignore: Values = None
    implicit: bool = False
    table: str | None = None
    header: bool | None = None
    separator: str | None = None
    encoding: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        if self.append and self.replace:
            raise UsageError("Choose one of --append and --replace.")
        if self.layout not in (None, *LAYOUTS):
            raise UsageError(f"--layout is one of {', '.join(LAYOUTS)}, not {self.layout!r}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise UsageError(f"--date-order is dmy or mdy, not {self.date_order!r}.")
        parse_scale(self.scale)


def parse_scale(scale: str | Scale | None) -> Scale | None:
    """Read `1..5`, `1-5`, `-10:10` or a pair of numbers."""
    if scale is None:
        return None
    text = scale if isinstance(scale, str) else "..".join(map(str, scale))
    number = r"\s*([-+]?\d*\.?\d+)\s*"
    found = re.fullmatch(rf"{number}(?:\.\.|-|:|,|to){number}", text)
    if not found or not -math.inf < float(found[1]) < float(found[2]) < math.inf:
        raise UsageError(f"--scale takes LOW..HIGH, such as 1..5, not {text!r}.")
    return float(found[1]), float(found[2])


def texts(values: Values) -> list[str]:
    """An option that may be given once, several times or not at all, as a list."""
    if values is None:
        return []
    several = values if isinstance(values, Sequence) and not isinstance(values, str) else [values]
    return [str(value).strip() for value in several]
