"""The one step of any model that is not SQL: inverting the matrix of `sql/models/ease/inverse.sql`."""

from __future__ import annotations

import duckdb
import numpy as np
import pandas as pd


def solve(entries: duckdb.DuckDBPyRelation) -> pd.DataFrame:
    """Turn one triangle of a symmetric matrix, as rows (i, j, value), into its whole inverse."""
    given = entries.fetchnumpy()
    rows, columns = np.asarray(given["i"]), np.asarray(given["j"])
    size = int(rows.max(initial=-1)) + 1
    matrix = np.zeros((size, size))
    matrix[rows, columns] = matrix[columns, rows] = given["value"]
    places = np.arange(size, dtype=np.int32)
    inverse = np.linalg.inv(matrix).ravel()
    return pd.DataFrame({"i": places.repeat(size), "j": np.tile(places, size), "value": inverse}, copy=False)
