"""Plans that give a large job the rows of the plain templates in less time."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from recsys_db import blocks
from recsys_db.compose import LARGEST_CUT, query
from recsys_db.plan import Step
from recsys_db.session import scratch
from recsys_db.templates import Sql, render

if TYPE_CHECKING:
    from recsys_db.runner import Runner

# An array of two sums for 2^19 groups stays in the processor's cache.
ARRAY_BITS = 19
FEWEST_IDS_BITS = 6
FOUND, FLOORS = scratch("found_pairs"), scratch("found_floors")


def packed(runner: Runner, steps: Iterable[Step]) -> dict[Step, Step]:
    """Return what stands in for those steps that have a form with packed numbers, where that is exact."""
    swap = {}
    for step in steps:
        if (form := step.config.get("packed")) and (unit := runner.value(step.plan.ref(form["if"]))):
            swap[step] = step.plan.ref(form["then"], unit=unit)
    return swap


def array(runner: Runner, steps: Iterable[Step], column: str) -> tuple[int, int] | None:
    """Return the bits of the array in which `steps` can keep their sums, and the span of ids that a block then has."""
    if not (summing := [step for step in steps if "array" in step.config]):
        return None
    widths = [step.plan.ref("engine/id_bits", column=step.config["array"]["by"], block=column) for step in summing]
    bits = _bits(summing)
    left = bits - max(map(runner.value, widths))
    return (bits, 2**left - 2) if left > 1 else None


def from_halves(runner: Runner, step: Step, sliced: list[Step], column: str, label: str) -> Sql | None:
    """Write a step that keeps everyone's closest pairs as a query, having compared each pair one way round only.

    Returns None if the two ways round may differ, or if too few users are served for half of all pairs to be less.
    """
    tops = [other.config["top"] for other in sliced if "top" in other.config]
    if not any(step.config.get(kept) for kept in ("staged", "stored", "heavy")) or len(tops) != 1:
        return None
    pairs, session = tops[0]["of"], runner.session
    if not pairs.config.get("symmetric"):
        return None
    keys = pairs.plan.ref("similarity/halves/keys")
    size = runner.count(keys)
    if column == "user_id" and 2 * runner.count(pairs.plan.ref("inputs/people")) < size:
        return None

    keyed = pairs.plan.using(
        bind={"ratings": runner.table(pairs.plan.ref("similarity/halves/keyed_ratings"))}, halved=True
    )
    keyed = keyed.without("people", "profiles")
    k = tops[0]["k"] if tops[0]["k"] < LARGEST_CUT else 0
    both = keyed.ref("similarity/halves/both_ways", k=k)
    sliced = runner.share(both, column)
    swap = packed(runner, sliced)
    bits = max(_bits(swap.get(other, other) for other in sliced), (size + 1).bit_length() + FEWEST_IDS_BITS)
    ranges = runner.rows(keyed.ref("similarity/halves/blocks", bits=bits, cells=blocks.CELLS_PER_BLOCK))
    sql = query(both, runner.tables, blocks.in_block(column), swap=swap)
    session.run("engine/drop", names=[FLOORS], kind=Sql("TABLE"))
    session.run(
        "engine/empty_like", table=FOUND, query=query(keyed.ref("models/neighbourhood/candidates"), runner.tables)
    )
    floors = Sql(keyed.ref("similarity/halves/floors", k=k, found=FOUND, known=FLOORS).sql) if k else None
    blocks.run_blocks(session, blocks.Job(sql, ranges, min(bits, 24), floors), FOUND, label)
    named = render(
        "engine/subquery", query=query(pairs.plan.ref("similarity/halves/with_ids", found=FOUND), runner.tables)
    )
    return query(step, {**runner.tables, pairs.key: named}, {column: Sql("TRUE")}, in_bulk=True)


def _bits(steps: Iterable[Step]) -> int:
    sums = max(step.config["array"]["sums"] for step in steps if "array" in step.config)
    return ARRAY_BITS + 1 - math.ceil(math.log2(sums))
