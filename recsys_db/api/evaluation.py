"""Judging models: `evaluate`, `split`, `tune` and `stats`."""

from __future__ import annotations

from recsys_db.api.base import Base, Result


class Evaluation(Base[Result]):
    """Judging models: `evaluate`, `split`, `tune` and `stats`."""
