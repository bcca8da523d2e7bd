"""Recognise a header row and what its columns mean."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from recsys_db.errors import RecsysError

Names = Mapping[str, Sequence[str]]


def _words(names: str) -> list[str]:
    return names.split()


def _with_ids(words: str) -> list[str]:
    """Every word as an id column, then by itself: `user_id` is a better key than `user`."""
    return [word + end for end in ("id", "", "s") for word in words.split()]


# Names are compared by `key`, and the earlier name wins.
_USER = [
    *_with_ids("user customer reviewer rater member viewer visitor person account client"),
    *_words("uid custid iduser username profileid critic respondent"),
]
_MOVIE = [
    *_with_ids("movie item film product book artist song track anime game business show joke"),
    *_words("asin parentasin isbn iid mid sku idmovie titleid contentid courseid recipeid"),
]
_TITLE = _words("title movietitle moviename filmtitle booktitle itemname primarytitle")
_RATING = _words("rating userrating yourrating myrating bookrating ratings stars starrating overall")
_RATING += _words("score myscore rate vote")
_COUNT = _words("playcount plays count weight listens listencount views clicks quantity")
_DATE = _words("ratedat timestamp unixreviewtime unixtime datetime daterated ratingdate date time")
_DATE += _words("reviewtime reviewdate createdat eventtime watchedat ts orderdate purchasedate invoicedate eventdate")
_YEAR = _words("year releaseyear yearofpublication startyear")
_GENRES = _words("genres genre categories category")
_IMDB = _words("imdbid const tconst imdb")

RATINGS: Names = {
    "user": [*_USER, "name"],
    "movie": _MOVIE + _TITLE,
    "rating": _RATING,
    "count": _COUNT,
    "date": _DATE,
}
DESCRIPTIONS: Names = {"title": _TITLE, "year": _YEAR, "genres": _GENRES}
MOVIES: Names = {
    **DESCRIPTIONS,
    "id": [*(name for name in _MOVIE if name.endswith("id")), "id", *_MOVIE],
    "title": [*_TITLE, "name", "movie", "film"],
    "imdb_id": _IMDB,
    "tmdb_id": ["tmdbid"],
}
USERS: Names = {
    "id": [*(name for name in _USER if name.endswith("id")), "id", *_USER],
    "attribute": _words("age gender sex occupation zip zipcode country location name"),
}
VISITOR: Names = {
    "title": [*_TITLE, "name", "movie", "film"],
    "id": ["movieid", "itemid"],
    "imdb_id": _IMDB,
    "original_title": ["originaltitle"],
    "kind": ["titletype"],
    "year": _YEAR,
    "rating": _RATING,
    "date": ["watcheddate", *_DATE],
    "user": _USER,
}

SUMMARY = re.compile(
    r"(grand |sub|row |column |user |movie )?"
    r"(totals?|sum|means?|averages?|avg|median|count|std|stdev|l2|l2 norm)( ratings?)?:?",
    re.IGNORECASE,
)


def key(name: str) -> str:
    """`Rating (1-5)`, `User-ID` and `user_id:token` become `rating`, `userid` and `userid`."""
    return re.sub(r"\(.*\)$|:(token|float)$|[\W_]", "", name.strip().lower())


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cell) is not None


def is_numeric(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return 2 * sum(map(is_number, filled)) > len(filled)


def are_titles(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(re.search(r"\(\d{4}\)$", cell)) for cell in cells) > len(cells)


def read_as_titles(ids: Sequence[str]) -> bool:
    """Whether movie ids are words such as 'Heat' or 'toy story', and so can serve as titles."""
    return 2 * sum(bool(re.search(r"[^\W\d]\S* |^[A-Z][a-z]+$| [^\W\d]", cell)) for cell in ids) > len(ids)


def recognise(header: Sequence[str], names: Names) -> dict[str, int]:
    """The position of each role that the header names. No column gets two roles."""
    keys = list(map(key, header))
    present = set(keys)
    found: dict[str, int] = {}
    for role in sorted(names, key=lambda role: role != "id"):
        positions = (keys.index(name) for name in names[role] if name in present)
        position = next((p for p in positions if p not in found.values()), None)
        if position is not None:
            found[role] = position
    return found


def position_of(column: str | int, header: Sequence[str]) -> int | None:
    """A column as an option gives it: by name, else by position from 1."""
    wanted = str(column).strip()
    for same in (str, key):
        if same(wanted) and same(wanted) in (spelled := list(map(same, header))):
            return spelled.index(same(wanted))
    return int(wanted) - 1 if wanted.isdecimal() and 0 < int(wanted) <= len(header) else None


def require(column: str | int, header: Sequence[str], file: str) -> int:
    position = position_of(column, header)
    if position is None:
        raise RecsysError(f"{file} has no column {column!r}. {listing(header)}")
    return position


def listing(header: Sequence[str]) -> str:
    if not any(header):
        return f"It has {len(header)} columns and no header."
    shown = ", ".join(repr(name[:40]) for name in header[:15])
    return f"Its columns are {shown}{', ...' if len(header) > 15 else ''}."


def find_header(rows: list[list[str]], names: Names, stated: Sequence[str]) -> tuple[int, bool]:
    """The row where the table starts, below any title, and whether that row is a header."""
    names = {**names, **{f"stated {name}": [key(name)] for name in stated if not name.isdecimal()}}
    known = [len(recognise(row, names)) for row in rows[:30]]
    best = known.index(max(known))
    if known[best] >= 2 and not any(_is_data(row, rows[best]) for row in rows[:best]):
        return best, True
    start = next((at for at, row in enumerate(rows) if not _is_caption(row)), None)
    if start is None:  # a single column
        start = known.index(1) if 1 in known else next(at for at, row in enumerate(rows) if any(row))
        return start, 1 in known
    first, *below = rows[start:]
    if recognise([re.split(r"[/\\]", first[0])[0]], names) or (len(first) > 2 and are_titles(first[1:])):
        return start, True
    columns = [[row[at] for row in below if at < len(row)] for at in range(len(first))]
    if not any(cell[:1].isdigit() or is_number(cell) for cell in first):
        return start, any(map(is_numeric, columns)) or bool(recognise(first, names))
    labels = [cell for cell in first[1:] if cell and not re.fullmatch(r"-?\d{1,2}[.,]\d\d?", cell)]
    are_labels = len(set(labels)) == len(labels) >= max(2, 0.75 * (len(first) - 2))
    are_labels = are_labels and not re.search(r"\d", first[0])
    over_ids = is_numeric(columns[0]) and len(first) > 4
    return start, are_labels and (not first[0] or over_ids)


def _is_data(row: list[str], header: list[str]) -> bool:
    is_as_wide = sum(map(bool, row)) == sum(map(bool, header))
    return is_as_wide and any(map(is_number, row)) and not _is_caption(row) and len(header) > 2


def _is_caption(row: list[str]) -> bool:
    filled = list(filter(None, row))
    if not filled or filled[0].startswith("# ") or re.search(r"\D:$", filled[0]):
        return True
    return len(filled) == 1 and not is_number(filled[0].rstrip(":"))
