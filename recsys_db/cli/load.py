"""`load` and `download`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

import click

from recsys_db import download as downloads
from recsys_db.cli.options import database
from recsys_db.cli.output import progress, tell
from recsys_db.loading.options import DATE_ORDERS, LAYOUTS


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--movies", metavar="FILE", help="Titles, genres and other facts about the movies.")
@click.option("--users", metavar="FILE", help="Attributes of the users.")
@click.option("--links", metavar="FILE", help="IMDb ids, as in MovieLens's links.csv.")
@click.option("--append", is_flag=True, help="Add to what the database holds.")
@click.option("--replace", is_flag=True, help="Load these ratings in place of the database's.")
@click.option("--user-column", metavar="COLUMN", help="The column of user ids, by name or position from 1.")
@click.option("--movie-column", metavar="COLUMN", help="The column of movie ids.")
@click.option("--rating-column", metavar="COLUMN", help="The column of ratings.")
@click.option("--date-column", metavar="COLUMN", help="The column of dates.")
@click.option("--title-column", metavar="COLUMN", help="The column of titles in the movies file.")
@click.option("--layout", type=click.Choice(LAYOUTS), help="One rating per row (long), or rows by columns.")
@click.option("--scale", metavar="LOW..HIGH", help="The rating scale, such as 1..5. Default: inferred.")
@click.option("--unrated", multiple=True, metavar="VALUE", help="A value that means no rating. Repeatable.")
@click.option("--ignore", multiple=True, metavar="NAME", help="A column or row to leave out. Repeatable.")
@click.option("--implicit", is_flag=True, help="The rows are a log or counts, not ratings.")
@click.option("--table", "--sheet", metavar="NAME", help="The table of a DuckDB file, or a workbook's sheet.")
@click.option("--header/--no-header", default=None, help="Whether a row names the columns. Default: inferred.")
@click.option("--separator", metavar="TEXT", help="What stands between cells. Default: inferred.")
@click.option("--encoding", metavar="NAME", help="Default: UTF-8, UTF-16 or Windows-1252.")
@click.option("--date-order", type=click.Choice(DATE_ORDERS), help="How to read a date like 01/02/2024.")
def load(paths: tuple[str, ...], **options: Any) -> None:
    """Load ratings from PATH: a file, a MovieLens folder or zip, or a pattern such as 'logs/*.csv'.

    Without PATH, --movies, --users or --links refreshes only that part.
    """
    report = database().load(list(paths) or None, **options)
    for line in report.lines():
        tell(line)


@click.command()
@click.argument("name", type=click.Choice(list(downloads.DATA_SETS)))
@click.option("--to", "folder", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder.")
def download(name: str, folder: Path) -> None:
    """Fetch a MovieLens zip, verify its checksum, and print its path."""
    path = downloads.download(name, folder, progress)
    click.echo(path)
    tell(f"Verified. GroupLens's terms of use are in the zip. Next: recsys load {shlex.quote(str(path))}")
