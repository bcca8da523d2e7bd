"""`recsys load`, as a user runs it."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from recsys_db.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RECSYS_DB", raising=False)
    (tmp_path / "a.csv").write_text("user,movie,rating\n1,10,4\n1,11,99\n2,10,3\n")
    (tmp_path / "b.csv").write_text("user,movie,rating\n3,10,\x1b[31mred\n")
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(main, ["load", *arguments])


def test_a_load_reports_and_a_refusal_changes_nothing(folder):
    done = run("a.csv", "--unrated", "99")
    assert (done.exit_code, done.stdout) == (0, "")
    assert "2 ratings, 2 users, 2 movies, 0 genres\nRating scale 1..5" in done.stderr
    before = (folder / "recsys.duckdb").read_bytes()
    refused = run("a.csv", "b.csv", "--replace", "--unrated", "99")
    assert refused.exit_code == 1
    assert "b.csv, line 2" in refused.stderr
    assert "\x1b" not in refused.stderr
    assert (folder / "recsys.duckdb").read_bytes() == before


@pytest.mark.parametrize("arguments", [["a.csv", "--append", "--replace"], ["a.csv", "--scale", "high"]])
def test_bad_usage(arguments):
    assert run(*arguments).exit_code == 2


def test_loading_text_does_not_import_pandas():
    script = "import sys, recsys_db; recsys_db.connect().load('a.csv', unrated=99); print('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
