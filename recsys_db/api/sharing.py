"""Results for other tools: `publish`, `export` and `report`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from recsys_db.api.base import Base, Result
from recsys_db.errors import RecsysError, UsageError
from recsys_db.session import Session
from recsys_db.templates import render

if TYPE_CHECKING:
    from recsys_db.sharing.serving import Table

LONGEST_SCHEMA_BYTES = 63


class Sharing(Base[Result]):
    """Results for other tools: `publish`, `export` and `report`."""

    def publish(
        self, url: str, *, schema: str = "recsys", table: str | Sequence[str] | None = None
    ) -> Result:
        """Write the serving tables, or those that `table` names, to a PostgreSQL schema in one transaction.

        Returns one row per table.
        """
        from recsys_db.sharing import serving
        from recsys_db.sharing.address import Address

        address, names = Address(url), serving.chosen(table)
        if not 0 < len(schema.encode()) <= LONGEST_SCHEMA_BYTES or not schema.isprintable():
            raise UsageError(f"A schema's name is 1 to {LONGEST_SCHEMA_BYTES} bytes of printable text.")
        with _extra("postgres"):
            import pyarrow  # noqa: F401  # The driver imports without it, and fails later.

            from recsys_db.sharing import postgres

        with self._reading() as session:
            tables = serving.snapshot(session, names)
            with postgres.transaction(address) as server:
                postgres.publish(session, tables, server, schema)
            return self._written(session, tables, [f"{schema}.{name}" for name in names])

    def export(
        self,
        path: str | os.PathLike[str] = "recsys-export",
        *,
        format: str | None = None,
        table: str | Sequence[str] | None = None,
    ) -> Result:
        """Write the serving tables, or those that `table` names, as parquet (the default), csv or xlsx.

        `path` is a folder, or a file whose suffix gives the format. Returns one row per table.
        """
        from recsys_db.sharing import files, serving

        names = serving.chosen(table)
        export = files.Export(files.local_path(path, self.store.path), format, names)
        with self._reading() as session:
            tables = serving.snapshot(session, names)
            export.write(session, tables)
            return self._written(session, tables, [str(export.files[name]) for name in names])

    def _written(self, session: Session, tables: Sequence[Table], places: list[str]) -> Result:
        names, sizes = [table.name for table in tables], [table.n_rows for table in tables]
        return self._answer(session, render("publish/written", names=names, sizes=sizes, places=places))


@contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise RecsysError(f"This needs {error.name}: pip install 'recsys-db[{name}]'") from error
