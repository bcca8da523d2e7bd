"""`rate` and `forget`."""

from __future__ import annotations

import click

from recsys_db.cli.options import database
from recsys_db.cli.output import tell


@click.command(context_settings={"ignore_unknown_options": True})  # So that a rating can be negative.
@click.argument("user")
@click.argument("movie")
@click.argument("rating")
def rate(user: str, movie: str, rating: str) -> None:
    """Add or replace USER's RATING of MOVIE. The rating `seen` only keeps the movie out of their lists."""
    is_seen = rating.lower() == "seen"
    database().rate(user, movie, None if is_seen else rating)
    tell("Saved as seen, with no rating." if is_seen else "Saved.")


@click.command()
@click.argument("user")
def forget(user: str) -> None:
    """Remove USER from the ratings, from everything stored and from the file's bytes."""
    database().forget(user)
    tell(f"User {user} is forgotten.")
