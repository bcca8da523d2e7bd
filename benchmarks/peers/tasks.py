"""The command line of a peer's script: TASK SETTINGS FILE..., with the settings as JSON."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

DEPTH = 10
LISTS = "user_id,rank,movie_id"
PREDICTIONS = "user_id,movie_id,predicted_rating"


def write(path: str, header: str, rows: Iterable[tuple[object, object, object]]) -> None:
    """Write three columns of numbers as CSV."""
    Path(path).write_text(f"{header}\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))


def main(*tasks: Callable[..., None]) -> None:
    """Do the task that the command line names."""
    name, settings, *files = sys.argv[1:]
    {task.__name__: task for task in tasks}[name](*files, **json.loads(settings))
