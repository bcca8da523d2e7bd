"""Open a file of any format as a table of text cells. DuckDB and pandas do the parsing."""

from __future__ import annotations

import csv
import glob
import json
import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from recsys_db.errors import RecsysError
from recsys_db.loading import columns, limits, text
from recsys_db.loading.options import LoadOptions
from recsys_db.loading.sources import File, check_size, file_format, reading, unpack
from recsys_db.session import Session
from recsys_db.templates import Sql, identifier, render

if TYPE_CHECKING:
    import pandas as pd

_SAMPLE_ROWS = 200
_serial = count()


def column(position: int) -> Sql:
    """The name that the templates give to a table's column."""
    return identifier(f"c{position}")


def column_list(positions: Sequence[int]) -> Sql:
    return Sql(", ".join(map(column, positions)))


@dataclass(frozen=True)
class Table:
    """The rows below a file's header, as a query with the text columns c0, c1, ... and `surplus`."""

    name: str
    header: list[str]  # all blank if there is none
    sample: list[list[str]]
    cells: Sql
    place: Callable[[int], str] = "row {}".format  # where a row is, counting from 1

    def rows(self, *, numbered: bool = False) -> Sql:
        last = len(self.header) - 1
        return render(
            "load/filled_rows",
            cells=self.cells,
            numbered=numbered,
            all_columns=column_list(range(last + 1)),
            first_name=self.header[0],
            last_name=self.header[last],
            last_column=column(last),
        )

    def values(self, position: int) -> list[str]:
        """The filled cells at the top of a column."""
        return [row[position] for row in self.sample if row[position]]

    def error(self, row: int, cause: str) -> RecsysError:
        return RecsysError(f"{self.name}, {self.place(row)}: {cause}")


@dataclass(frozen=True)
class Wanted:
    """What a table is read for. That decides which sheet it is, and which row is its header."""

    part: str
    names: columns.Names
    options: LoadOptions


class Reader:
    """Opens tables, and holds what they need (unpacked copies, attached files) until it closes."""

    def __init__(self, session: Session, cleanup: ExitStack) -> None:
        self.session = session
        self.notes: list[str] = []
        self._cleanup = cleanup
        self._scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="recsys-load-")))
        self._attached: dict[Path, tuple[str, list[tuple[str, str]]]] = {}
        session.run("load/cell_macros")

    def open(self, file: File, wanted: Wanted) -> Table:
        with reading(file.name), parsing(file.name):
            if file.frame is not None:
                return self._frame(file.name, file.frame, wanted)
            path = unpack(file, self._scratch)
            kind = file_format(path)
            if kind in ("zip", "gzip"):
                raise RecsysError(f"{file.name} is an archive inside an archive. Unpack it first.")
            if kind == "parquet":
                return self._relation(file.name, _subquery("load/parquet", path=_unglobbed(path)))
            read = {"duckdb": self._database, "workbook": self._workbook, "text": self._text}[kind]
            return read(file.name, path, wanted)

    def _text(self, name: str, path: Path, wanted: Wanted) -> Table:
        plain = text.plain_text(name, path, self._scratch, wanted.options.encoding)
        if plain.encoding.replace("_", "-") != "utf-8" and not wanted.options.encoding:
            self.notes.append(f"Read {name} as {plain.encoding}; --encoding overrides that.")
        lines = plain.head()
        if re.match(r'\s*(\{\s*"|\[\s*[{\]])', "".join(lines)):
            return self._json(name, plain.path, wanted)
        given = wanted.options.separator
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(given or "", given)
        separator = separator or text.find_separator(lines, spaces=wanted.part in ("ratings", "users"))
        return self._delimited(name, plain, separator, wanted)

    def _delimited(self, name: str, plain: text.Text, separator: str, wanted: Wanted) -> Table:
        """Quotes are doubled, else escaped by a backslash, else (between tabs or bars) mere characters."""
        quotings = [('"', '"'), ('"', "\\")] if plain.has_quotes and len(separator) == 1 else []
        if not quotings or separator in "\t|":
            quotings.append(("", ""))
        failures = []
        for quote, escape in quotings:
            table = _delimited(name, plain, separator, quote, escape, wanted)
            try:
                if quote:
                    self.session.run("load/count_rows", relation=Sql(f"({table.cells})"))
                return table
            except duckdb.InvalidInputException as error:
                failures.append(error)
        raise failures[0]

    def _json(self, name: str, path: Path, wanted: Wanted) -> Table:
        with path.open("rb") as stream:
            start = stream.read(2**20).removeprefix(b"\xef\xbb\xbf").lstrip()
        if start.startswith(b"{") and not re.match(rb"[^\n]*\}\s*\n\s*\{", start):
            check_size(name, path.stat().st_size, limit=limits.MAX_IN_MEMORY_BYTES)
            document = json.loads(path.read_bytes())
            if any(isinstance(value, dict | list) for value in document.values()):
                return self._frame(name, _json_frame(name, document, wanted), wanted)
        records = render("load/json_objects", path=_unglobbed(path))
        found = self.session.run("load/json_fields", records=records, most=limits.MAX_COLUMNS + 1)
        fields = [field for (field,) in found.fetchall()]
        _check_width(name, len(fields))
        pointers = ["/" + field.replace("~", "~0").replace("/", "~1") for field in fields]
        return self._relation(
            name, _subquery("load/json_records", records=records, pointers=pointers), fields
        )

    def _workbook(self, name: str, path: Path, wanted: Wanted) -> Table:
        import pandas as pd
        from python_calamine import CalamineError

        _check_workbook(name, path)
        try:
            with path.open("rb") as stream, pd.ExcelFile(stream, engine="calamine") as book:
                sheets = pd.read_excel(book, sheet_name=None, header=None, dtype=object, na_filter=False)
        except CalamineError as error:
            raise RecsysError(f"{name} cannot be read as a workbook: {error}") from error
        title = _choose(name, [title for title, sheet in sheets.items() if not sheet.empty], wanted)
        copy = self._scratch / f"sheet-{next(_serial)}"
        sheets[title].to_csv(copy, header=False, index=False, lineterminator="\n")
        return self._delimited(f"{name} (sheet {title!r})", text.Text(copy, True, "utf-8"), ",", wanted)

    def _database(self, name: str, path: Path, wanted: Wanted) -> Table:
        if path not in self._attached:
            alias = f"recsys_source_{next(_serial)}"
            self._cleanup.callback(self.session.run, "load/detach", alias=alias)
            self._attached[path] = alias, self.session.run("load/attach", path=path, alias=alias).fetchall()
        alias, found = self._attached[path]
        tables = {
            table if schema == "main" else f"{schema}.{table}": (schema, table) for schema, table in found
        }
        chosen = _choose(name, list(tables), wanted)
        return self._relation(f"{name} (table {chosen!r})", identifier(alias, *tables[chosen]))

    def _frame(self, name: str, frame: pd.DataFrame, wanted: Wanted) -> Table:
        is_wide = wanted.options.layout not in (None, "long")
        has_labels = any(frame.index.names) or (
            is_wide and not columns.recognise([str(frame.columns[0])], wanted.names)
        )
        is_positional = list(frame.columns) == list(range(frame.shape[1])) and not is_wide
        header = ["" if is_positional else str(label) for label in frame.columns]
        if has_labels or (
            frame.index.inferred_type == "string" and len(columns.recognise(header, wanted.names)) < 2
        ):
            header = [str(level or "") for level in frame.index.names] + header
            frame = frame.reset_index(allow_duplicates=True)
        _check_width(name, len(header))
        view = f"load_frame_{next(_serial)}"
        self.session.con.register(view, frame.set_axis([f"c{at}" for at in range(len(header))], axis=1))
        self._cleanup.callback(self.session.con.unregister, view)
        return self._relation(name, identifier(view), header)

    def _relation(self, name: str, relation: Sql, header: list[str] | None = None) -> Table:
        names = [
            about[0] for about in self.session.run("load/first_rows", relation=relation, rows=0).description
        ]
        _check_width(name, len(names))
        check_rows(name, self.session.row("load/count_rows", relation=relation)[0])
        cells = render("load/cells_from_relation", relation=relation, columns=names)
        top = self.session.run("load/first_rows", relation=Sql(f"({cells})"), rows=_SAMPLE_ROWS).fetchall()
        sample = [[cell.strip() for cell in row[:-1]] for row in top]
        return Table(name, [label.strip() for label in header or names], sample, cells)


@contextmanager
def open_reader(session: Session) -> Iterator[Reader]:
    with ExitStack() as cleanup:
        yield Reader(session, cleanup)


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Turn a parser's complaint into a message that names the file and the line."""
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except (duckdb.Error, csv.Error, json.JSONDecodeError, RecursionError) as error:
        message = str(error)
        line = re.search(r"CSV Error on Line: (\d+)", message)
        causes = {
            "unterminated quote": "a quote is not closed, or is followed by more text",
            "Expected Number of Columns": "the row has more cells than the table has columns",
            "Maximum line size": "the line is longer than the limit of 2 MB",
        }
        cause = next((cause for sign, cause in causes.items() if sign in message), message.splitlines()[0])
        raise RecsysError(f"{name}{f', line {line[1]}' if line else ' cannot be read'}: {cause}.") from error


def _delimited(name: str, plain: text.Text, separator: str, quote: str, escape: str, wanted: Wanted) -> Table:
    options = wanted.options
    rows = [[cell.strip() for cell in row] for row in text.split(plain.head(), separator, quote)]
    if not any(map(any, rows)):
        raise RecsysError(f"{name} is empty.")
    _check_width(name, max(map(len, rows)))
    stated = [options.user_column, options.movie_column, options.rating_column, options.title_column]
    start, has_header = columns.find_header(rows, wanted.names, [str(given) for given in stated if given])
    has_header = has_header if options.header is None else options.header
    skip = start + has_header
    body = [row for row in rows[skip:] if any(row)]
    if has_header or not body:
        width = _filled_width(rows[start])
    else:  # Columns that are empty throughout come from separators at the ends of lines.
        width = min(Counter(map(len, body)).most_common(1)[0][0], max(map(_filled_width, body)))
    is_spaced = separator == " " and not quote
    widest = 2 if is_spaced else max(map(len, rows[start:])) + 1
    cells = render(
        "load/cells_from_text",
        path=_unglobbed(plain.path),
        width=1 if is_spaced else width,
        widest=widest,
        columns={f"c{at}": "VARCHAR" for at in range(widest)},
        separator="\x02" if is_spaced else separator,
        quote=quote,
        escape=escape,
        skip=skip,
    )
    return Table(
        name,
        rows[start][:width] if has_header else [""] * width,
        [(row + [""] * width)[:width] for row in body],
        render("load/cells_from_words", lines=cells, width=width) if is_spaced else cells,
        lambda row: f"line {plain.line_of(row, separator, quote, skip)}",
    )


def _filled_width(row: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=1)


def _json_frame(name: str, document: dict[str, Any], wanted: Wanted) -> pd.DataFrame:
    """One JSON object: a wrapper around records, a mapping of columns, or {user: {movie: rating}}."""
    import pandas as pd

    nested = {key: value for key, value in document.items() if isinstance(value, dict | list)}
    lists = [
        key
        for key, value in nested.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    try:
        if lists:
            return pd.DataFrame(nested[_choose(name, lists, wanted)], dtype=object)
        if {"columns", "data"} <= set(nested):
            return pd.DataFrame(nested["data"], columns=nested["columns"], dtype=object)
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


def _choose(name: str, tables: list[str], wanted: Wanted) -> str:
    """The sheet or table that --table names, else the only one, else the one named after what is read."""
    given = wanted.options.table
    if not tables:
        raise RecsysError(f"{name} is empty.")
    if len(tables) == 1 and not given:
        return tables[0]
    for table in tables:
        if table.lower() == (given or wanted.part).lower().removeprefix("main."):
            return table
    advice = "Choose with --table." if wanted.part == "ratings" else f"Name one of them {wanted.part!r}."
    raise RecsysError(
        f"{name} has no table {given or wanted.part!r}, but {', '.join(map(repr, tables[:20]))}. {advice}"
    )


def _check_workbook(name: str, path: Path) -> None:
    """A workbook is read whole, with every cell of each sheet's used range."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        check_size(name, size, path.stat().st_size, limits.MAX_IN_MEMORY_BYTES)
        for sheet in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
            with archive.open(sheet) as stream:
                used = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
            width = sum((letter - 64) * 26**at for at, letter in enumerate(used[1][::-1])) if used else 0
            if used and width * int(used[2]) > limits.MAX_SHEET_CELLS:
                raise RecsysError(
                    f"{name} has a sheet that reaches to cell {(used[1] + used[2]).decode()}, past the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def _check_width(name: str, width: int) -> None:
    if width == 0:
        raise RecsysError(f"{name} is empty.")
    if width > limits.MAX_COLUMNS:
        raise RecsysError(
            f"{name} has more than the limit of {limits.MAX_COLUMNS:,} columns. Give one rating per row."
        )


def check_rows(name: str, rows: int) -> None:
    if rows > limits.MAX_ROWS:
        raise RecsysError(f"{name} has more than the limit of {limits.MAX_ROWS:,} rows.")


def _unglobbed(path: Path) -> str:
    """DuckDB takes every path for a pattern."""
    return glob.escape(str(path.absolute()))


def _subquery(template: str, /, **variables: Any) -> Sql:
    return Sql(f"({render(template, **variables)})")
