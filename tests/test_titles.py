"""Movies are found as people name them."""

import pytest
from loading_support import Bench

from recsys_db.errors import RecsysError
from recsys_db.titles import find_movies

MOVIES = """movieId;title
1;Prestige, The (2006)
2;Seven (a.k.a. Se7en) (1995)
3;Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)
4;Old Boy (2003)
5;Oldboy (2013)
6;Dune (1984)
7;300 (2007)
8;Blade Runner 2049 (2017)
9;Blade Runner (1982)
10;(500) Days of Summer (2009)
11;Heat (1995)
12;Heat, The (2013)
13;Star Wars: Episode IV - A New Hope (1977)
14;Fast & Furious (2009)
15;1917 (2019)
16;Die Hard (1988)
17;千と千尋の神隠し (2001)
18;{{ x }} 100% 'odd' (2000)
300;Quiz Show (1994)
"""


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("titles"))
    bench.load("1,1,4\n", movies=MOVIES)
    with bench.store.reading() as session:
        yield session


def test_names_find_their_movies_in_order(session):
    names = {
        "the prestige": 1,
        " PRESTIGE ": 1,
        "Prestige, The (2006)": 1,
        "The Prestige (2007)": 1,
        "se7en": 2,
        "Amélie": 3,
        "le fabuleux destin d'amelie poulain": 3,
        "oldboy 2003": 4,
        "Old Boy (2013)": 5,
        6: 6,
        "300": 300,
        "300 (2007)": 7,
        "blade runner 2049": 8,
        "blade runner 1982": 9,
        "500 days of summer": 10,
        "heat": 11,
        "the heat": 12,
        "Star Wars (1977)": 13,
        "fast and furious": 14,
        1917: 15,
        "die hard": 16,
        "千と千尋の神隠し": 17,
        "{{ x }} 100% 'odd'": 18,
    }
    assert find_movies(session, names) == list(names.values())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("oldboy", r"several movies.*\n  4  Old Boy \(2003\)\n  5  Oldboy \(2013\)"),
        ("Dune 2021", r"Unknown movie.*\n  6  Dune \(1984\)"),
        ("the prestege", r"Near matches:\n  1  Prestige"),
        ("star wars", r"Near matches:\n  13  Star Wars"),
        ("hard", "Unknown movie"),
        ("006", "Unknown movie '006'"),
        ("", "Unknown movie"),
    ],
)
def test_unknown_and_ambiguous_names(session, name, expected):
    with pytest.raises(RecsysError, match=expected):
        find_movies(session, [name])
