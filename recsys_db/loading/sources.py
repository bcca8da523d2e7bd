"""Find the files that a path stands for, and unpack them within the limits."""

from __future__ import annotations

import glob
import gzip
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING

from recsys_db.errors import RecsysError
from recsys_db.loading import limits

if TYPE_CHECKING:
    import pandas as pd

    from recsys_db.loading.options import Source

_DATA = r"\.(csv|tsv|txt|dat|data|json|jsonl|ndjson|parquet|xlsx|xls|ods|duckdb)(\.gz)?"
# The file names of each part of a data set, likeliest first.
_PARTS = {
    "ratings": (r"u\.data", rf"ratings?{_DATA}", r"user_artists\.dat", rf".*ratings{_DATA}"),
    "movies": (r"u\.item", rf"(movies?|items|artists|books){_DATA}"),
    "users": (r"u\.user", rf"users{_DATA}"),
    "links": (rf"links?{_DATA}",),
}
# Any of these beside a ratings file shows that the folder is a MovieLens one.
_MOVIELENS_SIGNS = ("u.item", "movies.dat", "users.dat", "links.csv")
_MOVIELENS_RATINGS = r"u\.data|u\w\.base|ratings\.(csv|dat)"


@dataclass(frozen=True)
class File:
    """One table of input. `name` is what messages call it."""

    name: str
    path: Path = Path()
    member: str | None = None  # its name inside the zip at `path`
    frame: pd.DataFrame | None = None

    @property
    def base(self) -> str:
        return PurePosixPath(self.member or self.path.name).name.lower()


@dataclass
class DataSet:
    """The ratings files, and the movies, users and links files that came with them."""

    ratings: list[File]
    parts: dict[str, File] = field(default_factory=dict)
    is_folder: bool = False


def find_data_set(source: Source, *, siblings: bool = False) -> DataSet:
    """Resolve a file, folder, zip, glob or DataFrame, or a list of paths."""
    files, is_folder = list_files(source)
    if is_folder:
        return DataSet(pick(files, "ratings", source), _companions(files), is_folder=True)
    first = files[0]
    if siblings and len(files) == 1 and re.fullmatch(_MOVIELENS_RATINGS, first.base):
        beside = _folder(first.path.parent)
        if any(file.base in _MOVIELENS_SIGNS for file in beside):
            return DataSet(files, _companions(beside))
    return DataSet(files)


def find_part(source: Source, part: str) -> File:
    """The one file that `--movies`, `--users` or `--links` names."""
    files, is_folder = list_files(source)
    files = pick(files, part, source) if is_folder else files
    if len(files) > 1:
        raise RecsysError(f"--{part} takes one file, but {source} matches {len(files)}.")
    return files[0]


def list_files(source: Source) -> tuple[list[File], bool]:
    """The files of a source, and whether they are the contents of a folder or zip."""
    if isinstance(source, list | tuple) and source:  # as when the shell has expanded a pattern
        if len(source) == 1:
            return list_files(source[0])
        return [file for path in source for file in find_data_set(path).ratings], False
    if not isinstance(source, str | os.PathLike):
        if isinstance(source, list) or not (hasattr(source, "reset_index") and hasattr(source, "columns")):
            raise RecsysError(f"Expected a path or a pandas DataFrame, not {type(source).__name__}.")
        return [File("the DataFrame", frame=source)], False
    path = Path(source).expanduser() if str(source).startswith("~/") else Path(source)
    with reading(str(source)):
        if path.is_dir():
            return _folder(path), True
        if not path.exists():
            matches = sorted(filter(os.path.isfile, glob.glob(str(path), recursive=True)))  # noqa: PTH207
            if not matches:
                raise RecsysError(f"{source}: no such file or folder.")
            return [File(match, Path(match)) for match in matches], False
        if path.is_file() and file_format(path) == "zip":
            with zipfile.ZipFile(path) as archive:
                names = sorted(name for name in archive.namelist() if not name.endswith("/"))
            return [File(f"{source}/{name}", path, name) for name in names], True
    return [File(str(source), path)], False


def _folder(path: Path) -> list[File]:
    entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink():
        return _folder(entries[0])  # as unzipping leaves it
    return [File(str(entry), entry) for entry in entries if entry.is_file()]


def named(files: list[File], *patterns: str) -> list[File]:
    """The least deeply nested files that match the first pattern that any file matches."""
    for pattern in patterns:
        found = [f for f in files if re.fullmatch(pattern, f.base) and not f.base.startswith(".")]
        if found:
            top = min(file.name.count("/") for file in found)
            return [file for file in found if file.name.count("/") == top]
    return []


def pick(files: list[File], part: str, source: Source) -> list[File]:
    """The file of a folder or zip that holds `part`, or all the pieces of a split export."""
    source = source[0] if isinstance(source, list) else source
    if pieces := named(files, rf"(part-\d+.*|data_\d+){_DATA}"):
        return pieces
    found = named(files, *_PARTS[part], rf"(?!readme|licen[cs]e).*{_DATA}")
    if len(found) == 1:
        return found
    if not found:
        raise RecsysError(f"{source} holds no {part} file.")
    choices = ", ".join(file.base for file in found[:8])
    raise RecsysError(
        f"{source}: cannot tell which file holds the {part} ({choices}). "
        "Name that file, or give a pattern such as '*.csv' to load several."
    )


def _companions(files: list[File]) -> dict[str, File]:
    found = {part: named(files, *_PARTS[part]) for part in ("movies", "users", "links")}
    return {part: matches[0] for part, matches in found.items() if matches}


def file_format(path: Path) -> str:
    """Go by the first bytes, since file names mislead."""
    with path.open("rb") as stream:
        start = stream.read(16)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with zipfile.ZipFile(path) as archive:
            is_workbook = {"xl/workbook.xml", "content.xml"} & set(archive.namelist())
        return "workbook" if is_workbook else "zip"
    marks = {b"\x1f\x8b": "gzip", b"PAR1": "parquet", b"\xd0\xcf\x11\xe0": "workbook"}
    known = (name for mark, name in marks.items() if start.startswith(mark))
    return "duckdb" if start[8:12] == b"DUCK" else next(known, "text")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a failure to read or unpack into a message that names the file."""
    try:
        yield
    except (EOFError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error) as error:
        raise RecsysError(f"{name} is damaged or incomplete: {error}.") from error
    except OSError as error:
        raise RecsysError(f"Cannot read {name}: {error.strerror or error}.") from error


def unpack(file: File, scratch: Path) -> Path:
    """A regular file with the contents of `file`, out of its zip, gzip or pipe."""
    path = file.path
    if file.member:
        with zipfile.ZipFile(path) as archive:
            entry = archive.getinfo(file.member)
            limits.check_size(file.name, entry.file_size, entry.compress_size)
            try:
                member = archive.open(entry)
            except RuntimeError as error:
                raise RecsysError(f"{file.name} is encrypted or packed in an unusual way.") from error
            path = _copy(file.name, member, scratch)
    elif not path.is_file():
        path = _copy(file.name, path.open("rb"), scratch)
    if file_format(path) == "gzip":
        packed = min(path.stat().st_size, file.path.stat().st_size or limits.MAX_BYTES)
        with gzip.open(path) as stream:
            path = _copy(file.name, stream, scratch, packed)
    limits.check_size(file.name, path.stat().st_size)
    return path


def _copy(name: str, stream: IO[bytes] | gzip.GzipFile, scratch: Path, packed: int = 0) -> Path:
    with stream, tempfile.NamedTemporaryFile(dir=scratch, delete=False) as target:
        while block := stream.read(2**20):
            limits.check_size(name, target.tell() + len(block), packed)
            target.write(block)
    return Path(target.name)


def unglobbed(path: Path) -> str:
    """The pattern that matches only this file: DuckDB takes every path for one."""
    return glob.escape(str(path.absolute()))
