"""Turn DuckDB's SQL into Spark's. sqlglot does most of it; these rules cover what would silently differ."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError, UnsupportedError
from sqlglot.optimizer.qualify import qualify

from recsys_db.errors import RecsysError

# Each engine has these, with another meaning.
_REFUSED = (exp.Anonymous, exp.ArrayAgg, exp.GroupConcat, exp.Explode, exp.Unnest, exp.Columns, exp.Rand)


def parse(sql: str, columns: Mapping[str, Sequence[str]], what: str) -> exp.Query:
    """Parse a query over tables with these columns, and spell out its stars and reused aliases."""
    schema: dict[str, object] = {table: dict.fromkeys(names, "UNKNOWN") for table, names in columns.items()}
    try:
        tree = qualify(sqlglot.parse_one(sql, read="duckdb"), dialect="duckdb", schema=schema)
    except SqlglotError as error:
        raise _refusal(what, error) from error
    if not isinstance(tree, exp.Query):
        raise _refusal(what, "it is not one query")
    return tree


def spell(tree: exp.Query, what: str) -> str:
    """Write a parsed query so that Spark computes what DuckDB would."""
    root = exp.Paren(this=tree.copy())
    try:
        for node in reversed(list(root.this.walk())):  # Children come before their parents.
            if (rewritten := _rewrite(node)) is not None:
                node.replace(rewritten)
        return str(root.this.sql("spark", unsupported_level=ErrorLevel.RAISE, comments=False))
    except SqlglotError as error:
        raise _refusal(what, error) from error


def _refusal(what: str, cause: object) -> RecsysError:
    return RecsysError(f"Cannot translate {what} for Spark: {cause}")


def _form(spark_sql: str, **parts: exp.Expr) -> exp.Expr:
    """Fill the `:name` placeholders of an expression in Spark's SQL."""
    bracketed = {name: exp.paren(part) for name, part in parts.items()}
    return exp.replace_placeholders(sqlglot.parse_one(spark_sql, read="spark"), **bracketed)


def _rewrite(node: exp.Expr) -> exp.Expr | None:
    """Return what has to stand in a node's place, if anything."""
    x = node.this
    match node:
        case exp.Literal() if node.is_number and not node.is_int:  # Spark would compute in DECIMAL.
            return exp.cast(node.copy(), "DOUBLE")
        case exp.Round():
            return _rounded(x, int(node.args["decimals"].to_py()) if node.args.get("decimals") else 0)
        case exp.TryCast():
            return None
        case exp.Cast() if node.to.is_type(*exp.DataType.INTEGER_TYPES) and not isinstance(x, exp.Null):
            text = x.unnest()
            if isinstance(text, exp.DPipe) and text.this == exp.Literal.string("0x"):
                return exp.cast(_form("conv(:x, 16, 10)", x=text.expression), node.to)
            return exp.cast(_form("bround(:x)", x=x), node.to)  # Spark would drop the fraction.
        case exp.Concat():  # DuckDB skips NULLs.
            texts = [exp.cast(part, "TEXT") for part in node.expressions]
            return exp.Anonymous(this="concat_ws", expressions=[exp.Literal.string(""), *texts])
        case exp.TimeToUnix():  # Spark would drop the fraction of a second.
            return _form("(unix_micros(:x) / 1000000)", x=x)
        case exp.Log() if not node.expression:
            return exp.Anonymous(this="log10", expressions=[x])
        case exp.Min() | exp.Max() if node.args.get("count"):
            ascending = exp.Boolean(this=isinstance(node, exp.Min))
            return _form("slice(sort_array(collect_list(:x), :up), 1, :n)", x=x, up=ascending, n=node.args["count"])
        case exp.ArgMax() | exp.ArgMin() if not node.args.get("count"):  # DuckDB skips NULL values.
            return type(node)(this=x.copy(), expression=_form("if(:x IS NULL, NULL, :y)", x=x, y=node.expression))
        case exp.ArgMax() | exp.ArgMin():
            raise UnsupportedError(f"{node.sql('duckdb')} has no equivalent")
        case exp.Group() if node.args.get("all") and node.parent:
            keys = [item.unalias().copy() for item in node.parent.expressions if _is_group_key(item)]
            return exp.Group(expressions=keys) if keys else None
        case exp.Select() if node.args.get("qualify"):
            return _without_qualify(node.copy())
    if isinstance(node, _REFUSED):
        raise UnsupportedError(f"{node.sql('duckdb')} has no equivalent")
    return None


def _rounded(value: exp.Expr, decimals: int) -> exp.Expr:
    """Round as DuckDB does, in binary with halves away from zero. Spark's round() works in decimal."""
    unit = exp.cast(exp.Literal.number(10**decimals), "DOUBLE")
    scaled = _form(":x * :unit", x=value, unit=unit)
    return _form("(if(abs(:y - rint(:y)) * 2 = 1, :y + signum(:y) / 2, rint(:y)) / :unit)", y=scaled, unit=unit)


def _is_group_key(item: exp.Expr) -> bool:
    return bool(item.find(exp.Column)) and not item.find(exp.AggFunc, exp.Window)


def _without_qualify(select: exp.Select) -> exp.Select:
    """Filter outside the query. Spark then cuts a top-k down before it shuffles."""
    condition = exp.paren(select.args["qualify"].pop().this)
    outer = exp.select(*(exp.column(name, quoted=True) for name in select.named_selects))
    if any(select.args.get(clause) for clause in ("order", "limit", "distinct")):
        raise UnsupportedError("QUALIFY beside ORDER BY, LIMIT or DISTINCT needs a query of its own")
    inner_only = (exp.Window, exp.AggFunc, exp.Column)
    for part in list(condition.walk(prune=lambda node: isinstance(node, inner_only))):
        if isinstance(part, inner_only):
            name = next((item.alias for item in select.selects if item.unalias() == part), None)
            if isinstance(part, exp.Column) and not part.table:
                name = part.name
            if not name:
                name = f"_qualify_{len(select.selects)}"
                select.select(exp.alias_(part.copy(), name), copy=False)
            part.replace(exp.column(name, quoted=True))
    return outer.from_(select.subquery("_qualified")).where(condition)
