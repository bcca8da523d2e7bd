"""The output folder, on any file system that Spark can write. Its parts are replaced only at the end."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recsys_db.errors import RecsysError
from recsys_db.spark.manifest import FILE, PARTS

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class Output:
    """`staging` is the folder that a build writes to."""

    def __init__(self, spark: SparkSession, folder: str) -> None:
        jvm: Any = spark._jvm
        self._path = jvm.org.apache.hadoop.fs.Path
        self._files = self._path(folder).getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
        self.folder = str(self._files.makeQualified(self._path(folder)).toString())
        self.staging = f"{self.folder}/building-{os.urandom(4).hex()}"

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Put the staged parts in place if the block succeeds, and remove the staging folder either way."""
        present = self._present(self.folder)
        if present and FILE not in present:
            raise RecsysError(
                f"{self.folder}/{present[0]} is not part of a finished build, as there is no {FILE} "
                "beside it. Move it away, or choose another --output."
            )
        if not self._files.mkdirs(self._path(f"{self.staging}/earlier")):
            raise RecsysError(f"Cannot write to {self.folder}.")
        try:
            yield
        except BaseException:
            self._clear()
            raise
        self._swap()
        self._clear()

    def upload(self, file: Path) -> str:
        """Copy a file of the driver's to the staging folder, and return its path there."""
        target = f"{self.staging}/{file.name}"
        self._files.copyFromLocalFile(self._path(file.as_uri()), self._path(target))
        return target

    def _present(self, folder: str) -> list[str]:
        return [name for name in (FILE, *PARTS) if self._files.exists(self._path(f"{folder}/{name}"))]

    def _swap(self) -> None:
        """The manifest leaves first and comes last, so a folder that has one is never a mix of two builds."""
        moves = [(self.folder, f"{self.staging}/earlier", name) for name in self._present(self.folder)]
        moves += [(self.staging, self.folder, name) for name in reversed(self._present(self.staging))]
        done = []
        try:
            for source, target, name in moves:
                self._move(source, target, name)
                done.append((target, source, name))
        except BaseException:
            for move in reversed(done):
                self._move(*move)
            self._clear()
            raise

    def _move(self, source: str, target: str, name: str) -> None:
        if not self._files.rename(self._path(f"{source}/{name}"), self._path(f"{target}/{name}")):
            raise RecsysError(f"Cannot move {source}/{name} to {target}.")

    def _clear(self) -> None:
        self._files.delete(self._path(self.staging), True)
