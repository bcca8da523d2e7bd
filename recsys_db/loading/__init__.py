"""Everything between a user's files and the tables."""

from recsys_db.loading.loader import load, stage_ratings
from recsys_db.loading.options import LoadOptions, Source
from recsys_db.loading.report import LoadReport

__all__ = ["LoadOptions", "LoadReport", "Source", "load", "stage_ratings"]
