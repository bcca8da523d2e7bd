"""Check the dashboard in Chromium against the file, before and after a nightly reload."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import Locator, Page, Route, expect, sync_playwright

import recsys_db

USER = 42
PATIENCE_MS = 120_000


def check_dashboard(address: str, password: str, database: Path, ratings: Path, screenshot: Path | None) -> None:
    """Raise unless the page shows the file's rows, and its new rows once the ratings are replaced."""
    blocked: list[str] = []

    def only_superset(route: Route) -> None:
        if route.request.url.startswith(f"{address}/"):
            route.continue_()
        else:
            blocked.append(route.request.url)
            route.abort()

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # The rule covers Chromium's own background requests, which no page route sees.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        context = browser.new_context(viewport={"width": 1500, "height": 930}, service_workers="block")
        context.set_default_timeout(PATIENCE_MS)
        context.route("**/*", only_superset)
        page = context.new_page()
        page.goto(f"{address}/login/?next=/superset/dashboard/recsys/")
        page.fill("#username", "admin")
        page.fill("#password", password)
        page.click("[type=submit]")

        before = _shows_the_file(page, database)
        print(f"The dashboard shows the file's rows for user {USER}.")
        if screenshot:
            page.screenshot(path=screenshot)

        _nightly(database, ratings, watched=before.movie_id[0])
        page.goto(f"{address}/superset/dashboard/recsys/")
        after = _shows_the_file(page, database)
        if before.title[0] in set(after.title):
            raise AssertionError(f"{before.title[0]} is still listed after user {USER} rated it.")
        print("After load --replace and build, it shows the new rows with no restart.")
    print(f"Requests to other hosts, all blocked: {len(blocked)}")


def _shows_the_file(page: Page, database: Path) -> pd.DataFrame:
    """Pick the user, compare each chart with the file, and return the user's list."""
    with recsys_db.connect(database) as db:
        first, listed = db.recommend(1), db.recommend(USER)
        models = db.sql("SELECT model FROM evaluations WHERE is_latest AND ndcg IS NOT NULL ORDER BY ndcg DESC")
        counts = db.sql("SELECT n_recommended FROM recommendation_counts ORDER BY 1 DESC LIMIT 10")
    expect(_column(page, "Their list, with reasons", 2)).to_have_text(list(first.title))
    page.locator(".ant-select-selector").first.click()
    page.keyboard.type(str(USER))
    page.locator(f".ant-select-item-option[title='{USER}']").click()
    page.get_by_role("button", name="Apply filters").click()
    expect(_column(page, "Their list, with reasons", 2)).to_have_text(list(listed.title))
    expect(_column(page, "Their list, with reasons", 4)).to_have_text(list(listed.reason))
    expect(_column(page, "Most recommended", 2)).to_have_text([str(n) for n in counts.n_recommended])
    expect(_column(page, "Models compared", 1)).to_contain_text(list(models.model))
    expect(_chart(page, "Ratings by genre").locator("canvas")).to_be_visible()
    return listed


def _chart(page: Page, name: str) -> Locator:
    return page.locator(".dashboard-component-chart-holder", has_text=name)


def _column(page: Page, chart: str, number: int) -> Locator:
    return _chart(page, chart).locator(f"tbody td:nth-child({number})")


def _nightly(database: Path, ratings: Path, watched: int) -> None:
    """Load and build tomorrow's export, in which the user has rated the first movie of their list."""
    export = database.with_name("tomorrow.csv")
    export.write_text(f"{ratings.read_text()}{USER},{watched},5,1760000000\n")
    for command in (["load", str(export), "--replace"], ["build"]):
        recsys = Path(sys.executable).with_name("recsys")
        subprocess.run([recsys, "--db", database, *command], check=True, stdout=subprocess.DEVNULL)
