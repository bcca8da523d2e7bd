"""Results for other tools: `publish`, `export` and `report`."""

from __future__ import annotations

from recsys_db.api.base import Base, Result


class Sharing(Base[Result]):
    """Results for other tools: `publish`, `export` and `report`."""
