"""The report's charts, as SVG to put in a page. They draw rows as they come from `sql/report`."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from itertools import pairwise
from typing import Any, Concatenate, ParamSpec

import matplotlib.style
import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

Arguments = ParamSpec("Arguments")
Colours = Mapping[str, str]

INK, MUTED, ACCENT = "#1c2430", "#667085", "#3567c4"
PALETTE = (
    *(ACCENT, "#e8833a", "#1f9e89", "#c8475f", "#8662c7"),
    *("#c9a400", "#7b8794", "#56b4e9", "#8c6247", "#e58bc0"),
)
LONGEST_LABEL = 32
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # A title may have dollar signs.
    "svg.fonttype": "none",  # The browser draws the text, in whatever script it is.
    "svg.hashsalt": "recsys",
    "font.size": 9,
    **dict.fromkeys(("text.color", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.labelcolor", "xtick.color"), MUTED),
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
    **{"axes.edgecolor": "#c9cfd9", "grid.color": "#e9ecf1", "axes.grid": True, "axes.axisbelow": True},
    **{"xtick.major.size": 0, "ytick.major.size": 0, "xtick.major.pad": 5, "lines.linewidth": 1.8},
}


def chart(
    width: float, height: float
) -> Callable[[Callable[Concatenate[Any, Arguments], None]], Callable[Arguments, Markup]]:
    """Turn a function that draws on axes into one that returns SVG. The user's own style is left out."""

    def decorate(draw: Callable[Concatenate[Any, Arguments], None]) -> Callable[Arguments, Markup]:
        @wraps(draw)
        def svg(*arguments: Arguments.args, **options: Arguments.kwargs) -> Markup:
            text = io.StringIO()
            with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph .* missing from")
                figure = Figure(figsize=(width, height), layout="constrained")
                draw(figure.subplots(), *arguments, **options)
                unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
                figure.savefig(text, format="svg", transparent=True, metadata=unsigned)
            # Every chart numbers its groups from 1, and a page's ids must differ.
            return Markup(re.sub(r'<g id="[^"]*"', "<g", "<svg" + text.getvalue().partition("<svg")[2]))

        return svg

    return decorate


def _short(labels: Sequence[str] | pd.Series[str]) -> list[str]:
    lines = (" ".join(label.split()) for label in labels)
    return [line if len(line) <= LONGEST_LABEL else f"{line[: LONGEST_LABEL - 1]}…" for line in lines]


def _rows(axes: Any, labels: Sequence[str] | pd.Series[str], inches_each: float = 0) -> None:
    """Label the vertical axis from the top, and if asked make the chart as tall as that needs."""
    axes.set_yticks(range(len(labels)), _short(labels))
    axes.set_ylim(len(labels) - 0.4, -0.6)
    if inches_each:
        axes.figure.set_figheight(0.7 + inches_each * len(labels))


def _counts(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(5, integer=True))
    axis.set_major_formatter(EngFormatter(sep=""))


@chart(3.5, 2.7)
def ratings(axes: Any, rows: pd.DataFrame) -> None:
    """Draw how often each rating is given."""
    step = min((high - low for low, high in pairwise(rows.bar)), default=1)
    axes.bar(rows.bar, rows.n, width=0.8 * step, color=ACCENT)
    axes.set(xlabel="Rating")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=step >= 0.5, min_n_ticks=1))
    axes.grid(axis="x", visible=False)
    _counts(axes.yaxis)


@chart(3.5, 2.7)
def activity(axes: Any, rows: pd.DataFrame) -> None:
    """Draw how many users are in each band of activity."""
    axes.bar(rows.fewest * 1.07, rows.n, width=rows.fewest * 0.8, align="edge", color=ACCENT)
    axes.set_xscale("log", base=2)
    axes.set(xlabel="Ratings per user")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="x", visible=False)
    _counts(axes.yaxis)


@chart(3.5, 2.7)
def genres(axes: Any, rows: pd.DataFrame) -> None:
    """Draw the number of ratings in each genre."""
    axes.barh(range(len(rows)), rows.n_ratings, color=ACCENT)
    _rows(axes, rows.genre)
    axes.set(xlabel="Ratings")
    axes.grid(axis="y", visible=False)
    _counts(axes.xaxis)


@chart(5.3, 2.7)
def intervals(axes: Any, rows: pd.DataFrame, colours: Colours, label: str) -> None:
    """Draw each model's `value`, with a line from `low` to `high`."""
    places, shades = range(len(rows)), [colours[model] for model in rows.model]
    axes.hlines(places, rows.low, rows.high, colors=shades, linewidth=5, alpha=0.35)
    axes.scatter(rows.value, places, c=shades, zorder=3)
    _rows(axes, rows.model, inches_each=0.27)
    axes.set(xlabel=label)


@chart(5.3, 3.5)
def curves(axes: Any, rows: pd.DataFrame, colours: Colours, x: str, y: str, diagonal: bool = False) -> None:
    """Draw a line of shares `x` and `y` for each model. A line with no model is the ratings' own."""
    if diagonal:
        axes.plot([0, 1], [0, 1], color="#c9cfd9", linewidth=1)
    for model, line in rows.groupby("model", sort=False, dropna=False):
        style = {"color": INK, "linestyle": "--"} if pd.isna(model) else {"color": colours[str(model)]}
        axes.plot(line.x, line.y, clip_on=False, **style)
    axes.set(xlabel=x, ylabel=y, xlim=(0, 1))
    axes.set_ylim(0 if diagonal else None, 1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


@chart(5.3, 3.5)
def errors(axes: Any, rows: pd.DataFrame, colours: Colours) -> None:
    """Draw each model's error in each group."""
    places, labels = pd.factorize(rows.label)
    axes.scatter(rows.rmse, places, c=[colours[model] for model in rows.model], s=26, alpha=0.85, zorder=3)
    _rows(axes, list(labels), inches_each=0.27)
    sizes = axes.secondary_yaxis("right")
    sizes.set_yticks(range(len(labels)), map("{:,}".format, rows.groupby(places).n.max()), color=MUTED)
    sizes.spines["right"].set_visible(False)
    axes.set(xlabel="RMSE")


@chart(5.3, 3.5)
def long_tail(axes: Any, rows: pd.DataFrame) -> None:
    """Draw the number of ratings of each movie, most rated first."""
    axes.fill_between(rows.place, rows.n_ratings, color=ACCENT, alpha=0.15, linewidth=0)
    axes.plot(rows.place, rows.n_ratings, color=ACCENT)
    axes.set(xlabel="Movies, most rated first", ylabel="Ratings", ylim=(0, None))
    axes.margins(x=0)
    _counts(axes.xaxis)
    _counts(axes.yaxis)


@chart(10.8, 5.6)
def heat_map(axes: Any, rows: pd.DataFrame, titles: Sequence[str]) -> None:
    """Draw the similarity of each pair of movies. Columns are numbered like the rows."""
    grid = np.full((len(titles), len(titles)), np.nan)
    grid[rows.down, rows.across] = rows.similarity
    edges = np.arange(len(titles) + 1) - 0.5
    cells = axes.pcolormesh(edges, edges, grid, cmap="Blues", edgecolors="white", linewidth=1.5)
    for down, across, value in zip(rows.down, rows.across, rows.similarity, strict=True):
        colour = "white" if cells.norm(value) > 0.55 else INK
        axes.text(across, down, f"{value:.2f}", ha="center", va="center", color=colour, size=8)
    numbers = range(1, len(titles) + 1)
    _rows(axes, titles)
    axes.set_yticklabels([f"{title}  · {n}" for n, title in zip(numbers, _short(titles), strict=True)])
    axes.set_xticks(range(len(titles)), map(str, numbers))
    axes.xaxis.tick_top()
    axes.spines["bottom"].set_visible(False)
    axes.grid(visible=False)
