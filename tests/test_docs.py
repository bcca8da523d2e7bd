"""The docs' examples run, their links resolve, and the reference pages are current."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The pages whose examples need only the demo sample.
RUNNABLE = ["README.md", *(f"docs/{name}.md" for name in ("using-sql", "models", "trained-models", "your-data"))]


def test_reference_pages_are_current():
    for path, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", RUNNABLE)
def test_examples_run(demo, copy_of, tmp_path, monkeypatch, page):
    path = copy_of(demo, "recsys.duckdb").store.path
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RECSYS_DB", raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    examples = re.findall(r"```(sh|sql|python)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for language, code in examples:
        if language == "sql":
            with duckdb.connect(path) as con:
                for statement in con.extract_statements(code):
                    assert con.execute(statement).fetchall(), statement.query
        elif language == "python":
            exec(code, {})
        else:  # Set-up and downloads are left out.
            lines = [
                line for line in code.splitlines() if not re.match(r"make|source|pip|git|recsys (down)?load", line)
            ]
            done = subprocess.run(["bash", "-ec", "\n".join(lines)], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
