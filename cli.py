"""Run the `recsys` command from a checkout: `python cli.py demo`."""

from recsys_db.cli import main

if __name__ == "__main__":
    main(prog_name="recsys")
