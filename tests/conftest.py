"""Fixtures that all tests share. Real data is found through RECSYS_TEST_DATA."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import recsys_db
from recsys_db.cli import main

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("RECSYS_TEST_DATA", ROOT.parent / "shared" / "data"))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=20, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data sets."""
    if not DATA.is_dir():
        (pytest.fail if os.environ.get("RECSYS_REQUIRE_DATA") else pytest.skip)(f"No real data at {DATA}")
    return DATA


@pytest.fixture(scope="session")
def loaded(real_data, tmp_path_factory):
    """A function that returns a real data set's database. It is loaded once and shared: do not write to it."""
    made = {}

    def get(name):
        if name not in made:
            made[name] = recsys_db.connect(tmp_path_factory.mktemp("loaded") / "recsys.duckdb")
            made[name].load(real_data / name)
        return made[name]

    return get


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo sample's database, shared: do not write to it."""
    db = recsys_db.connect(tmp_path_factory.mktemp("demo") / "recsys.duckdb")
    db.load(ROOT / "data")
    return db


@pytest.fixture
def copy_of(tmp_path):
    """A function that returns a database's own copy for this test to write to."""

    def copy(db, name="copy.duckdb"):
        return recsys_db.connect(shutil.copy(db.store.path, tmp_path / name))

    return copy


@pytest.fixture
def cli():
    """A function that runs `recsys --db <the database or path> ARGS` in this process and returns click's result."""

    def run(db, *arguments):
        path = db.store.path if hasattr(db, "store") else db
        return CliRunner().invoke(main, ["--db", str(path), *map(str, arguments)], catch_exceptions=False)

    return run
