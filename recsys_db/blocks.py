"""Run one query for each block of ids, and collect the rows in a table."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from recsys_db.session import Session
from recsys_db.templates import Sql, render

# The first id, the last id, and the estimated work.
Block = tuple[Any, Any, float]
BYTES_PER_BLOCK = 400_000_000


def run_blocks(session: Session, blocks: list[Block], query: Sql, target: Sql, label: str, *, in_array: bool) -> None:
    """Fill `target`, showing progress. `in_array` lets DuckDB keep up to 2^19 groups in an array.

    Each thread takes whole blocks, which spares DuckDB merging the threads' hash tables.
    """
    total = sum(work for _, _, work in blocks)
    session.run("engine/empty_like", table=target, query=query)
    threads, memory = session.row("engine/resources")
    workers = max(1, min(threads, memory // BYTES_PER_BLOCK))

    def run(first: Any, last: Any, work: float) -> float:
        bits = 19 if in_array else 12
        with session.con.cursor() as con:
            con.execute(render("engine/add_block", first=first, last=last, bits=bits, table=target, query=query))
        return work / total

    session.run("engine/threads", threads=threads - workers + 1)
    pool = ThreadPoolExecutor(workers)
    try:
        with session.progress(label) as advance:
            for done in as_completed([pool.submit(run, *block) for block in blocks]):
                advance(done.result())
    finally:
        pool.shutdown(cancel_futures=True)
        session.run("engine/threads", threads=threads)
