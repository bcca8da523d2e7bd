"""`build`."""

from __future__ import annotations

from pathlib import Path

import click

from recsys_db.cli import options as shared
from recsys_db.cli.options import database


@click.command()
@click.option("-n", type=int, default=50, show_default=True, help="Ranks to store for each user.")
@shared.output_options
def build(format: str | None, output: Path | None, n: int) -> None:
    """Store every user's list, and retrain installed models if ratings have changed."""
    database(format, output).build(n)
