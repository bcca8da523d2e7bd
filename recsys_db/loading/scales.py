"""Infer the rating scale, and notice values that are markers rather than ratings."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from recsys_db.errors import RecsysError
from recsys_db.loading.options import Scale

USUAL_SCALES: tuple[Scale, ...] = (
    (0, 1), (1, 5), (0.5, 5), (0, 5), (1, 10), (0, 10), (-1, 1), (-2, 2), (-5, 5), (-10, 10), (0, 20), (0, 100), (-100, 100),
)  # fmt: skip
_MANY_RATINGS = 1000  # among so many, somebody has given the top mark


class Extremes(NamedTuple):
    """The one row of `sql/load/extremes.sql`."""

    lowest: list[float]
    highest: list[float]
    n_rated: int
    n_lowest: int
    n_values: int


def usual_scale(low: float, high: float) -> Scale | None:
    """The first of the usual scales that holds these values."""
    return next(((float(a), float(b)) for a, b in USUAL_SCALES if a <= low and high <= b), None)


def infer_scale(found: Extremes, locate: Callable[[float], str]) -> Scale:
    """The scale of explicit ratings. `locate` says where a value stands."""
    low, high = found.lowest[0], found.highest[0]
    refuse_outliers(found, locate)
    if low <= 1 and found.n_values > 1 and found.n_lowest >= 5 and 2 * found.n_lowest > found.n_rated:
        raise RecsysError(
            f"{locate(low)} is the lowest value, and {found.n_lowest / found.n_rated:.0%} of all. If it means no "
            f"rating, pass --unrated {low:g}. If it is a rating, pass --scale {low:g}..{high:g}; a count, --implicit."
        )
    scale = usual_scale(low, high)
    if scale is None:
        raise RecsysError(
            f"{locate(high if high > 100 else low)} is on no usual rating scale. If the column holds counts, pass "
            "--implicit; if it is the wrong column, --rating-column; else state the --scale."
        )
    if found.n_rated >= _MANY_RATINGS and found.n_values > 2 and high.is_integer() and 0 <= low < high < 10:
        return scale[0], high
    return scale


def refuse_outliers(found: Extremes, locate: Callable[[float], str]) -> None:
    """Refuse one or two values that lie far from all others, such as 99 or -1 beside 1..5."""
    is_many = found.n_rated >= 20
    for ends, sign in ((found.highest, 1), (found.lowest, -1)):
        for value, inner in zip(ends, ends[1:], strict=False):
            is_far = sign * value > max(10, 2 * abs(inner))
            is_past_five = (
                sign > 0 and is_many and inner == 5 and value > 7 and value == ends[0] and found.n_values > 4
            )
            is_lone_negative = (
                sign < 0
                and value < 0 <= inner
                and found.highest[0] > max(2, -value if is_many else 0)
                and value == ends[0]
                and (is_many or value == -1)
            )
            if is_far or is_past_five or is_lone_negative:
                raise RecsysError(
                    f"{locate(value)} is far from the other ratings, which {'end' if sign > 0 else 'start'} at {inner:g}. "
                    f"If it means no rating, pass --unrated {value:g}. If it is a rating, state the --scale."
                )
