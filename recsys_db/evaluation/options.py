"""Checks of the numbers and choices that evaluation takes."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from recsys_db.errors import UsageError

SPLITS = ("random", "kfold", "latest", "date")
PARTS = ("ratings", "lists")
GOALS = ("ndcg", "rmse")
FILE_FORMATS = ("csv", "parquet")
LONGEST_LIST = 1000


def number(name: str, value: Any, low: float, high: float) -> float:
    """Check a number."""
    with suppress(ValueError, TypeError):
        if low <= float(value) <= high:
            return float(value)
    raise UsageError(f"{name} must be a number from {low:,g} to {high:,.0f}, not {value!r}.")


def whole(name: str, value: Any, low: int, high: int = 10**9) -> int:
    """Check a whole number."""
    if not (checked := number(name, value, low, high)).is_integer():
        raise UsageError(f"{name} must be a whole number, not {value!r}.")
    return int(checked)


def size(name: str, value: Any) -> float:
    """Check a share (0.2 or 20%) or a count."""
    text = str(value).strip()
    with suppress(ValueError):
        amount = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < amount < 1:
            return amount
        if 1 <= amount <= 10**12 and amount.is_integer() and not text.endswith("%"):
            return int(amount)
    raise UsageError(f"{name} must be a share below 1, such as 0.2 or 20%, or a count, not {value!r}.")


def choice(name: str, value: Any, choices: Collection[str]) -> str:
    """Check one of a few words."""
    if (word := str(value).strip().lower()) not in choices:
        raise UsageError(f"{name} cannot be {value!r}. Choose from: {', '.join(choices)}.")
    return word
