"""The same templates on Apache Spark, for ratings that outgrow one machine. Start with `build`."""

from recsys_db.spark.building import build
from recsys_db.spark.manifest import Manifest

__all__ = ["Manifest", "build"]
