"""Kills, a full disk and many writers: the file holds the old or the new state. RECSYS_KILLS=100 runs the long form."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from conftest import ROOT
from test_store import other_program

import recsys_db

KILLS = int(os.environ.get("RECSYS_KILLS", "6"))


def start(db, *arguments, **options):
    command = [sys.executable, ROOT / "cli.py", "--db", db.store.path, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def state(db):
    """What a bare client sees: the number of ratings of each user from 1000 on, and the length of a list."""
    with duckdb.connect(db.store.path, read_only=True) as con:
        added = con.execute("SELECT user_id, count(*) FROM ratings WHERE user_id >= 1000 GROUP BY 1").fetchall()
        assert con.execute("SELECT count(*) FROM ratings WHERE user_id < 1000").fetchall() == [(16939,)]
        return dict(added), len(con.execute("FROM recommendations WHERE user_id = 1").fetchall())


def test_kills_at_random_moments(demo, copy_of, tmp_path):
    db, rng, took = copy_of(demo), random.Random(4), {}
    old = state(db)
    for turn in range(KILLS + 3):
        user, path = 1000 + turn, tmp_path / "more.csv"
        path.write_text("user_id,movie_id,rating\n" + "".join(f"{user},{m},{1 + m % 5}\n" for m in range(1, 31)))
        arguments, new = [
            (["load", path, "--append"], ({**old[0], user: 30}, old[1])),
            (["rate", user, 1, 5], ({**old[0], user: 1}, old[1])),
            (["build", "-n", 11 + turn % 37], (old[0], 11 + turn % 37)),
        ][turn % 3]
        began = time.monotonic()
        with start(db, *arguments) as process:
            if turn < 3:  # The first of each runs to its end, which tells how long it takes.
                assert process.wait() == 0
                took[turn] = time.monotonic() - began
            else:
                time.sleep(rng.uniform(0.4, 1.05) * took[turn % 3])
                process.kill()
        now = state(db)
        assert now == new or (now == old and process.returncode == -signal.SIGKILL)
        old = now
    db.rate(5000, 1, 5)
    assert state(db)[0] == {**old[0], 5000: 1}


def test_ctrl_c_during_a_write(demo, copy_of):
    db = copy_of(demo)
    before, folder = db.store.path.read_bytes(), db.store.path.with_name("copy.duckdb.writing")
    endless = "CREATE TABLE old AS FROM ratings; DELETE FROM ratings; "
    endless += "SELECT sum(a.rating * b.rating * c.rating) FROM old a, old b, old c"
    # A shell's background jobs inherit an ignored SIGINT.
    with start(db, "sql", endless, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            while not folder.exists() and process.poll() is None:
                time.sleep(0.02)
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert process.returncode == 1
    assert db.store.path.read_bytes() == before
    assert not folder.exists()


@pytest.mark.parametrize("room", [-100_000, 1000])
def test_running_out_of_space(demo, copy_of, room):
    db = copy_of(demo)
    before = db.store.path.read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + room,) * 2)

    with start(db, "sql", "CREATE TABLE big AS SELECT random() AS x FROM range(2000000)", preexec_fn=limit) as process:
        message = process.communicate()[1]
    assert process.returncode == 1
    assert "too large" in message
    assert "Traceback" not in message
    assert db.store.path.read_bytes() == before


def test_eight_writers_beside_a_reader(demo, copy_of):
    db = copy_of(demo)
    with other_program(db.store.path, read_only=True):
        writers = [start(db, "rate", 1000 + number, 1, 5) for number in range(8)]
        assert [(writer.communicate()[1].split()[-1], writer.returncode) for writer in writers] == [("Saved.", 0)] * 8
    assert state(recsys_db.connect(db.store.path))[0] == dict.fromkeys(range(1000, 1008), 1)
