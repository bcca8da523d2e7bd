"""Prepare a text file for DuckDB's CSV reader: its encoding, line ends and separator."""

from __future__ import annotations

import codecs
import csv
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from recsys_db.errors import RecsysError

SEPARATORS = ("::", "\t", ";", ",", "|", " ")
_BLOCK = 2**20
_HEAD_LINES = 200


@dataclass(frozen=True)
class Text:
    """A UTF-8 file with one kind of line end."""

    path: Path
    has_quotes: bool
    encoding: str  # of the original

    def head(self) -> list[str]:
        with self.path.open(encoding="utf-8-sig") as stream:
            lines = stream.read(4 * _BLOCK).split("\n", _HEAD_LINES)
        return [line + "\n" for line in lines[:_HEAD_LINES]]

    def line_of(self, row: int, separator: str, quote: str, skip: int) -> int:
        """The line of a data row: DuckDB passes over empty lines, and a cell may span several."""
        with self.path.open(encoding="utf-8-sig", newline="") as stream:
            quoting = csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE
            reader = csv.reader(stream, delimiter=separator[0], quoting=quoting)
            next(islice(filter(None, islice(reader, skip, None)), row - 1, None), None)
            return reader.line_num


def plain_text(name: str, path: Path, scratch: Path, encoding: str | None) -> Text:
    """The file itself if DuckDB can read it as it is, else a converted copy."""
    has_quotes, line_ends, foreign = _survey(path)
    if not (encoding or foreign) and len(line_ends) <= 1:
        return Text(path, has_quotes, "utf-8")
    if foreign and not encoding:
        from charset_normalizer import from_bytes

        match = from_bytes(foreign, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if match is None:
            raise RecsysError(
                f"{name} is not text in UTF-8, UTF-16 or Windows-1252. "
                "If it is text, name its encoding, such as --encoding cp1251."
            )
        encoding = match.encoding
    encoding = encoding or "utf-8"
    try:
        with (
            path.open(encoding=encoding) as original,
            tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=scratch, delete=False) as copy,
        ):
            shutil.copyfileobj(original, copy, _BLOCK)
    except (UnicodeError, LookupError) as error:
        raise RecsysError(f"{name} is not in {encoding} ({error}). Pass --encoding.") from error
    return Text(Path(copy.name), has_quotes, encoding)


def _survey(path: Path) -> tuple[bool, set[str], bytes]:
    """Whether there are quotes, the kinds of line end, and the first block that is not UTF-8."""
    has_quotes, line_ends, foreign = False, set(), b""
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
            has_quotes = has_quotes or b'"' in block
            both = block.count(b"\r\n") if b"\r" in block else 0
            alone = {end for end in "\r\n" if _has_more(block, end.encode(), both)}
            line_ends |= alone | ({"\r\n"} if both else set())
            if not (foreign or block.isascii()):
                try:
                    codecs.getincrementaldecoder("utf-8")().decode(block)
                except UnicodeDecodeError:
                    foreign = block[: len(block) // 2 * 2] if b"\0" in block else block
    return has_quotes, line_ends, foreign


def _has_more(block: bytes, end: bytes, than: int) -> bool:
    return block.count(end) > than if than else end in block


def split(lines: Iterable[str], separator: str, quote: str = '"') -> Iterator[list[str]]:
    """Rows of cells. Without quotes, a run of spaces is one separator."""
    if quote and len(separator) == 1:
        return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    return (line.rstrip("\n").split(None if separator == " " else separator) for line in lines)


def find_separator(lines: list[str], *, spaces: bool) -> str:
    """The separator that cuts the most lines into the same number of cells, then into the most."""

    def fit(separator: str) -> tuple[int, int]:
        quote = '"' if separator != " " or '"' in "".join(lines) else ""
        rows = [row for row in split(lines, separator, quote) if len(row) > 1]
        if separator == " ":  # a space beside another separator is only padding
            rows = [row for row in rows if not re.search(r"[,;|\t] | [,;|\t]|::|[;\t]", " ".join(row))]
            rows = [] if any("\t" in line for line in lines) else rows
        widths = Counter(map(len, rows)).most_common(1)
        return (widths[0][1] + len(rows), widths[0][0]) if widths else (0, 0)

    best = max(SEPARATORS if spaces else SEPARATORS[:-1], key=fit)
    return best if fit(best)[0] else ","
