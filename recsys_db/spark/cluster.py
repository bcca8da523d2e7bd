"""Start a Spark session, set it up for a build, and turn its failures into messages."""

from __future__ import annotations

import os
import re
import shutil
import socket
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from recsys_db.errors import RecsysError, UsageError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SECONDS_TO_REACH_MASTER = 5
SECONDS_TO_GET_EXECUTOR = 120
RATINGS_PER_PARTITION = 50_000
MOST_PARTITIONS = 10_000
LOOPBACK = "127.0.0.1"
# What the translated SQL and the grid rely on.
REQUIRED = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.caseSensitive": "false",
    "spark.sql.legacy.parquet.nanosAsLong": "true",  # pandas saves times so, and only their order matters.
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",
    "spark.sql.requireAllClusterKeysForCoPartition": "false",
}


@contextmanager
def session(master: str | None) -> Iterator[SparkSession]:
    """Start a session, and stop it afterwards. With a master on this machine, it listens on loopback only."""
    _check_java()
    master = master or "local[*]"
    if master.startswith("spark://"):
        _check_master(master)
    elif not re.fullmatch(r"local(\[.+\])?|local-cluster\[.+\]|yarn|k8s://.+", master):
        raise UsageError(f"--master is local[*], spark://HOST:PORT, yarn or k8s://URL, not {master!r}.")
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    if SparkSession.getActiveSession():
        raise UsageError("A SparkSession is running already. Pass it in place of the master's URL.")
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
    }
    before = dict(os.environ)
    if re.match(r"local|spark://(localhost|127\.0\.0\.1):", master):
        settings |= {"spark.driver.bindAddress": LOOPBACK, "spark.driver.host": LOOPBACK}
        os.environ["SPARK_LOCAL_IP"] = LOOPBACK
    try:
        with explained(f"Cannot start Spark on {master}"), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # About pandas, which the ratings never reach.
            spark = SparkSession.builder.master(master).appName("recsys").config(map=dict(settings)).getOrCreate()
    finally:
        for name in set(os.environ) - set(before):
            del os.environ[name]
        os.environ.update(before)
    log = PySparkLogger.getLogger("SQLQueryContextLogger")  # It would print a failure's whole stack trace.
    was_disabled, log.disabled = log.disabled, True
    try:
        if master.startswith(("spark://", "local-cluster")):
            _wait_for_executor(spark, master)
        yield spark
    finally:
        log.disabled = was_disabled
        with suppress(ConnectionError):  # Java has died, and that is reported already.
            spark.stop()


def tuning(spark: SparkSession, n_ratings: int) -> dict[str, str]:
    """Return the settings that suit this many ratings, leaving out those that the user has chosen."""
    partitions = min(n_ratings // RATINGS_PER_PARTITION, MOST_PARTITIONS)
    suited = {
        "spark.sql.shuffle.partitions": str(max(partitions, spark.sparkContext.defaultParallelism)),
        # Joins multiply rows a hundredfold here, so a small partition is already a large task.
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "1m",
    }
    return {key: value for key, value in suited.items() if spark.conf.get(key, None) is None}


@contextmanager
def configured(spark: SparkSession, settings: Mapping[str, str]) -> Iterator[None]:
    """Change a session's settings, and put them back afterwards."""
    before = {key: spark.conf.get(key, None) for key in settings}
    for key, value in settings.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, earlier in before.items():
            if earlier is None:
                spark.conf.unset(key)
            else:
                spark.conf.set(key, earlier)


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Report a failure of Spark or Java by its cause, without the stack trace."""
    from py4j.protocol import Py4JError, Py4JJavaError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        cause = "Java has stopped, perhaps for want of memory."
        if isinstance(error, Py4JJavaError):
            with suppress(Py4JError, ConnectionError):
                cause = error.java_exception.toString()
        elif not isinstance(error, ConnectionError):
            cause = str(error)
        raise RecsysError(f"{what}: {cause.strip().partition(chr(10))[0][:1000]}") from error


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(home, "bin")) if home else None):
        place = f"in JAVA_HOME ({home})" if home else "on the PATH, and JAVA_HOME is not set"
        raise RecsysError(f"Spark needs Java 17 or later. There is no Java {place}.")


def _check_master(master: str) -> None:
    """Spark itself would retry for a minute. A URL may name standby masters too."""
    places = [re.fullmatch(r"\[?(.+?)\]?:(\d{1,5})/?", at) for at in master.removeprefix("spark://").split(",")]
    cause: OSError | None = None
    for place in places:
        if not place or int(place[2]) > 65535:
            raise UsageError(f"A standalone master is written spark://HOST:PORT, not {master!r}.")
        try:
            socket.create_connection((place[1], int(place[2])), SECONDS_TO_REACH_MASTER).close()
            return
        except OSError as error:
            cause = error
    raise RecsysError(f"Cannot reach the Spark master {master}: {cause}. Nothing was changed.")


def _wait_for_executor(spark: SparkSession, master: str) -> None:
    """A standalone master with no worker to spare would let a job wait for ever."""
    timer = threading.Timer(SECONDS_TO_GET_EXECUTOR, spark.sparkContext.cancelAllJobs)
    timer.start()
    try:
        with explained(f"{master} ran no task in {SECONDS_TO_GET_EXECUTOR} s. Has it a worker to spare? Spark said"):
            spark.range(1).collect()
    finally:
        timer.cancel()
