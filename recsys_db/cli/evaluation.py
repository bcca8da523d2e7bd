"""`evaluate`, `split`, `tune` and `stats`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from recsys_db.cli import options as shared
from recsys_db.cli.options import database
from recsys_db.cli.output import tell
from recsys_db.evaluation.options import PARTS, SPLITS

split_options = shared.group(
    click.option("--split", type=click.Choice(SPLITS, case_sensitive=False), help="Default: random."),
    click.option("--test-size", metavar="SIZE", help="The share or number of ratings to test. Default: 0.2."),
    click.option("--folds", type=int, help="The folds of a kfold split. Default: 5."),
    click.option("--date", metavar="DATE", help="Test the ratings from this date on (UTC)."),
    click.option("--sample", metavar="SIZE", help="First keep only this share or number of the ratings."),
    click.option("--seed", type=int, help="Another seed gives another split. Default: 0."),
)
judging_options = shared.group(
    click.option(
        "--model", "-m", multiple=True, metavar="NAME", help="A model or .sql template. Repeatable."
    ),
    shared.set_option,
    click.option("--test", metavar="FILE", help="Test ratings. Their pairs are left out of training."),
    split_options,
    click.option("--test-users", type=int, metavar="N", help="Test only N users; all are still trained on."),
    click.option("-n", type=int, default=10, show_default=True, help="The length of the lists."),
    click.option(
        "--relevant", type=float, metavar="RATING", help="The lowest liked rating. Default: 4 on 1..5."
    ),
)


@click.command()
@judging_options
@click.option(
    "--miss-cost", type=float, default=1, help="In cost curves: a missed movie, against a bad pick."
)
@click.option("--only", type=click.Choice(PARTS, case_sensitive=False), help="Compute only these metrics.")
@click.option(
    "--store/--no-store", default=True, help="Whether to keep the run in the database. Default: yes."
)
@click.option("--full", is_flag=True, help="Every column in the table, as in CSV and JSON.")
@shared.output_options
def evaluate(format: str | None, output: Path | None, full: bool, **options: Any) -> None:
    """Compare models on ratings that they have not seen."""
    is_table = format == "table" or not (format or (output and output.suffix.lower() in (".csv", ".json")))
    database(format, output).evaluate(brief=is_table and not full, **options)
    if is_table and not full and len(options["model"]) != 1:
        tell("Intervals are 95%. tied: the gap to the best may be noise. --full shows every metric.")
