"""The input that goes through pandas: workbooks, JSON that is one object, and DataFrames."""

from __future__ import annotations

import re
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from recsys_db.errors import RecsysError
from recsys_db.loading import columns, limits
from recsys_db.loading.tables import Wanted


def flatten(frame: pd.DataFrame, wanted: Wanted) -> tuple[list[str], pd.DataFrame]:
    """A DataFrame's header, and its cells under the names c0, c1, ... A labelling index is a column."""
    is_wide = wanted.options.layout not in (None, "long")
    header = list(map(str, frame.columns))
    if not is_wide and frame.columns.equals(pd.RangeIndex(len(header))):
        header = [""] * len(header)
    if any(frame.index.names):
        has_labels = True
    elif is_wide:
        has_labels = not (isinstance(frame.index, pd.RangeIndex) and _starts_with_labels(frame, wanted))
    else:
        has_labels = frame.index.inferred_type == "string" and len(columns.recognise(header, wanted.names)) < 2
    if has_labels:
        header = [str(level or "") for level in frame.index.names] + header
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.set_axis([f"c{at}" for at in range(len(header))], axis=1)
    # DuckDB would guess the type of a column of objects from a sample, and round the rest to it.
    return header, frame.astype({name: "string" for name, kind in frame.dtypes.items() if kind.kind == "O"})


def _starts_with_labels(frame: pd.DataFrame, wanted: Wanted) -> bool:
    if frame.empty or not isinstance(frame.columns[0], str):
        return False
    first = frame.iloc[:, 0]
    is_named = bool(columns.recognise([frame.columns[0]], wanted.names))
    return is_named or first.dtype.kind not in "if" or bool(first.is_unique and first.max() > 10)


def save_sheet(name: str, path: Path, wanted: Wanted, copy: Path) -> str:
    """Write the wanted sheet of a workbook to `copy` as CSV, and return its title."""
    from python_calamine import CalamineError

    _check_workbook(name, path)
    try:
        with path.open("rb") as stream, pd.ExcelFile(stream, engine="calamine") as book:
            sheets = pd.read_excel(book, sheet_name=None, header=None, dtype=object, na_filter=False)
    except CalamineError as error:
        raise RecsysError(f"{name} cannot be read as a workbook: {error}") from error
    filled = [title for title, sheet in sheets.items() if not sheet.empty]
    tables = [title for title in filled if wanted.options.table or _is_table(sheets[title], wanted)]
    title = wanted.choose(name, tables or filled)
    sheets[title].to_csv(copy, header=False, index=False, lineterminator="\n")
    return title


def _is_table(sheet: pd.DataFrame, wanted: Wanted) -> bool:
    """A sheet of notes has neither a known header nor numbers in rows."""
    rows = [[str(cell).strip() for cell in row] for row in sheet.head(30).to_numpy()]
    has_numbers = sum(any(map(columns.is_number, row[1:])) for row in rows) > 1
    return has_numbers or any(len(columns.recognise(row, wanted.names)) > 1 for row in rows)


def _check_workbook(name: str, path: Path) -> None:
    """A workbook is read whole, with every cell of each sheet's used range."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(name, size, path.stat().st_size, in_memory=True)
        for sheet in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
            with archive.open(sheet) as stream:
                used = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
            width = sum((letter - 64) * 26**at for at, letter in enumerate(used[1][::-1])) if used else 0
            if used and width * int(used[2]) > limits.MAX_SHEET_CELLS:
                raise RecsysError(
                    f"{name} has a sheet that reaches to cell {(used[1] + used[2]).decode()}, "
                    f"past the limit of {limits.MAX_SHEET_CELLS:,} cells. Delete stray cells."
                )


def from_json(name: str, document: dict[str, Any], wanted: Wanted) -> pd.DataFrame:
    """One JSON object: a wrapper around records, a mapping of columns, or {user: {movie: rating}}."""
    nested = {key: value for key, value in document.items() if isinstance(value, dict | list)}
    lists = [key for key, value in nested.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    try:
        if lists:
            return pd.DataFrame(nested[wanted.choose(name, lists)], dtype=object)
        if {"columns", "data"} <= set(nested):
            return pd.DataFrame(nested["data"], columns=list(nested["columns"]), dtype=object)
        if len(columns.recognise(list(nested), wanted.names)) >= 2:
            return pd.DataFrame(nested, dtype=object).reset_index(drop=True)
        if wanted.options.layout not in ("users-by-movies", "movies-by-users"):
            raise RecsysError(
                f"{name} is not a list of records. If it maps users to their movies' ratings, pass "
                "--layout users-by-movies; for the reverse, --layout movies-by-users."
            )
        return pd.DataFrame.from_dict(nested, orient="index", dtype=object)
    except (ValueError, TypeError, AttributeError) as error:
        raise RecsysError(f"{name} does not hold a table: {error}.") from error
