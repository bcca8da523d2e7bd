"""Everything between a user's files and the tables."""

from recsys_db.loading.loader import load, stage_ratings
from recsys_db.loading.options import LoadOptions, Source
from recsys_db.loading.report import LoadReport
from recsys_db.loading.visitor import VisitorReport, stage_visitor

__all__ = ["LoadOptions", "LoadReport", "Source", "VisitorReport", "load", "stage_ratings", "stage_visitor"]
