"""Prepare a text file for DuckDB, which reads UTF-8 with one kind of line end."""

from __future__ import annotations

import codecs
import shutil
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TextIO

from recsys_db.errors import RecsysError
from recsys_db.loading import limits

_BLOCK = limits.MAX_LINE_BYTES
_HEAD_LINES = 200


@dataclass(frozen=True)
class Text:
    """A file that DuckDB can read."""

    path: Path
    has_quotes: bool
    has_long_line: bool  # DuckDB can drop such a line without a word
    encoding: str = "utf_8"  # of the original

    def open(self) -> TextIO:
        return self.path.open(encoding="utf-8")

    @cached_property
    def head(self) -> list[str]:
        """The first lines, within a few megabytes."""
        with self.open() as stream:
            lines = stream.read(3 * _BLOCK).split("\n", _HEAD_LINES)
        return [line + "\n" for line in lines[:_HEAD_LINES]]


def plain_text(name: str, path: Path, scratch: Path, encoding: str | None) -> Text:
    """The file itself if DuckDB can read it as it is, else a converted copy."""
    text, is_plain, foreign = _survey(name, path)
    if is_plain and not (encoding or foreign):
        return text
    if foreign and not encoding:
        from charset_normalizer import from_bytes

        match = from_bytes(foreign, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if match is None:
            raise RecsysError(
                f"{name} is not text in UTF-8, UTF-16 or Windows-1252. "
                "If it is text, name its encoding, such as --encoding cp1251."
            )
        encoding = match.encoding
    encoding = encoding or "utf_8"
    try:
        with (
            path.open(encoding=encoding) as original,
            tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=scratch, delete=False) as copy,
        ):
            copy.write(original.read(1).removeprefix("\ufeff"))
            shutil.copyfileobj(original, copy, _BLOCK)
    except (UnicodeError, LookupError) as error:
        raise RecsysError(f"{name} is not in {encoding} ({error}). Pass --encoding.") from error
    return replace(text, path=Path(copy.name), encoding=encoding)


def _survey(name: str, path: Path) -> tuple[Text, bool, bytes]:
    """The file as it is; whether its start and line ends are plain; its first block that is not UTF-8."""
    has_quotes, has_long_line, has_mark, foreign = False, False, False, b""
    decoder = codecs.getincrementaldecoder("utf-8")()
    feeds = returns = both = 0
    with path.open("rb") as stream:
        while start := stream.read(_BLOCK):
            block = start + (rest := stream.readline(_BLOCK))
            has_quotes |= b'"' in block
            has_long_line |= any(len(b) == _BLOCK and not (b"\n" in b or b"\r" in b) for b in (start, rest))
            has_mark |= block.startswith(codecs.BOM_UTF8)
            feeds += block.count(b"\n")
            if b"\r" in block:
                returns += block.count(b"\r")
                both += block.count(b"\r\n")
            limits.check_rows(name, max(feeds, returns))
            if not (foreign or block.isascii()):
                try:
                    decoder.decode(block, final=len(rest) < _BLOCK)
                except UnicodeDecodeError:
                    foreign = block[: len(block) // 2 * 2] if b"\0" in block else block
    is_plain = not has_mark and (not returns or returns == both == feeds)
    return Text(path, has_quotes, has_long_line), is_plain, foreign
