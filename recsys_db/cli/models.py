"""`status`, `models` and `show-sql`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from recsys_db.cli import options as shared
from recsys_db.cli.options import database
from recsys_db.cli.output import printable, tell


@click.command()
@shared.output_options
def status(format: str | None, output: Path | None) -> None:
    """Say what the database holds."""
    database(format, output).status()


@click.group(invoke_without_command=True)
@shared.output_options
@click.pass_context
def models(ctx: click.Context, /, format: str | None, output: Path | None) -> None:
    """List the models, or install, remove and choose them."""
    if ctx.invoked_subcommand is None:
        database(format, output).models()


@models.command()
@click.argument("name")
@shared.output_options
def show(format: str | None, output: Path | None, name: str) -> None:
    """List the parameters of the model NAME."""
    database(format, output).parameters(name)


@models.command()
@click.argument("name")
@click.option("--from", "base", metavar="MODEL", help="A model, or a .sql template of your own. Default: NAME.")
@shared.set_option
@click.option("--default", is_flag=True, help="Also make it the model that `recommendations` serves.")
def add(name: str, **options: Any) -> None:
    """Install a model as the views NAME_recommendations, NAME_predictions and so on."""
    database().add_model(name, **options)
    tell(f"Installed. Its lists are in the view {name.lower()}_recommendations.")


@models.command()
@click.argument("name")
def drop(name: str) -> None:
    """Remove an installed model and its views."""
    database().drop_model(name)
    tell(f"Removed {name}.")


@models.command()
@click.argument("name")
def default(name: str) -> None:
    """Choose the model that `recommendations` serves."""
    database().set_default(name)
    tell(f"recommendations now serves {name}.")


@click.command("show-sql")
@click.argument("name")
@shared.model_options
def show_sql(**options: Any) -> None:
    """Print the SQL of a model, view or macro, step by step."""
    click.echo(printable(database().show_sql(**options), lines=True))
