"""What a load found."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class LoadReport:
    """The counts are those of the database after the load."""

    ratings: int  # with a value
    unrated: int  # seen but unrated
    users: int
    movies: int
    untitled: int
    genres: int
    scale_stated: bool
    scale: tuple[float, float]
    feedback: str
    repeated_pairs: int
    files: dict[str, list[str]]  # by part: ratings, movies, users, links
    notes: list[str]

    def lines(self) -> list[str]:
        """The report as plain text."""
        lines = [f"Read {part} from {_some(names)}" for part, names in self.files.items()]
        what = "rating" if self.feedback == "explicit" else "interaction"
        counts = [(self.ratings, what), (self.users, "user"), (self.movies, "movie"), (self.genres, "genre")]
        lines.append(", ".join(counted(*count) for count in counts))
        if self.feedback == "implicit":
            lines.append("Implicit feedback: the rows say what was used, not how much it was liked")
        elif self.ratings:
            origin = "stated" if self.scale_stated else "inferred; --scale states another"
            lines.append(f"Rating scale {self.scale[0]:g}..{self.scale[1]:g} ({origin})")
        if self.unrated:
            lines.append(f"{self.unrated:,} more seen but unrated")
        if self.repeated_pairs:
            lines.append(f"{counted(self.repeated_pairs, 'repeated pair')} of user and movie: the later rating counts")
        if self.untitled == self.movies:
            lines.append("No titles: add them with `recsys load --movies FILE`")
        elif self.untitled:
            lines.append(f"{counted(self.untitled, 'movie')} without a title")
        return lines + self.notes


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
