"""Start a throwaway Superset on loopback with the starter dashboard. See docs/bi-tools.md."""

from __future__ import annotations

import os
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import recsys_db

HERE = Path(__file__).resolve().parent
SAMPLE = HERE.parent.parent / "data"


@contextmanager
def superset(prefix: Path, database: Path, home: Path, password: str) -> Iterator[str]:
    """Set Superset up in `home`, serve it on a free port of 127.0.0.1, and yield its address."""
    python = prefix / "bin" / "python"
    environment = {
        **os.environ,
        "SUPERSET_HOME": str(home),
        "SUPERSET_CONFIG_PATH": str(HERE / "superset_config.py"),
        "SUPERSET_SECRET_KEY": secrets.token_urlsafe(42),
        "RECSYS_DB": str(database),
    }
    prepared = subprocess.run(
        [python, HERE / "prepare.py"],
        env={**environment, "RECSYS_SUPERSET_PASSWORD": password},
        capture_output=True,
        text=True,
    )
    if prepared.returncode:
        raise click.ClickException(f"Superset could not be set up:\n{prepared.stderr[-3000:]}")
    with socket.create_server(("127.0.0.1", 0)) as listener, (home / "server.log").open("w") as log:
        # Workers without threads close the file after each query, so the next one finds a replaced file.
        options = ["--bind", f"fd://{listener.fileno()}", "--workers", "2", "--timeout", "300"]
        server = subprocess.Popen(
            [python, "-m", "gunicorn", *options, "superset.app:create_app()"],
            env=environment,
            cwd=home,
            pass_fds=[listener.fileno()],
            stdout=log,
            stderr=log,
        )
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.terminate()
            server.wait()


@click.command()
@click.argument("prefix", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option(
    "--db",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The file to show. Default: the demo sample, whose ratings are generated.",
)
@click.option("--check", is_flag=True, help="Check the dashboard and a nightly reload in Chromium, then stop.")
@click.option("--screenshot", type=click.Path(dir_okay=False, path_type=Path), help="With --check: a PNG to write.")
def main(prefix: Path, db: Path | None, check: bool, screenshot: Path | None) -> None:
    """Serve the starter dashboard from the Superset that is installed in the environment PREFIX."""
    if check and db:
        raise click.UsageError("--check replaces the ratings, so it runs only on the demo sample.")
    if screenshot and not check:
        raise click.UsageError("--screenshot needs --check.")
    if not (prefix / "bin" / "superset").exists():
        raise click.UsageError(f"Superset is not installed in {prefix}. See docs/bi-tools.md.")
    with tempfile.TemporaryDirectory(prefix="recsys-superset-") as folder:
        home, password = Path(folder), secrets.token_urlsafe(16)
        database = db.absolute() if db else home / "recsys.duckdb"
        if not db:
            click.echo("Loading, building and evaluating the demo sample.")
            with recsys_db.connect(database) as demo:
                demo.load(SAMPLE)
                demo.build()
                demo.evaluate()
        click.echo("Setting Superset up.")
        with superset(prefix, database, home, password) as address:
            if check:
                from check import check_dashboard

                check_dashboard(address, password, database, SAMPLE / "ratings.csv", screenshot)
            else:
                click.echo(f"Open {address}/superset/dashboard/recsys/ as admin, with the password {password}")
                click.prompt("Press Enter to stop", default="", show_default=False)


if __name__ == "__main__":
    main()
