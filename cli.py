"""Run the `recsys` command from a checkout: `python cli.py demo`."""

from recsys_db.cli import run

if __name__ == "__main__":
    run()
