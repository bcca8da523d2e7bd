"""Generate the demo's ratings and users from `movies.csv`. No real person's ratings are in them."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent
USERS = 400
TASTES = {
    "space and action": ["Sci-Fi", "Action", "Adventure"],
    "crime": ["Crime", "Thriller", "Mystery"],
    "romance": ["Romance", "Comedy", "Musical"],
    "family": ["Animation", "Family", "Fantasy"],
    "horror": ["Horror"],
    "classics": ["Drama", "War", "Western"],
}


def main() -> None:
    """Give each user a main and a second taste. They mostly watch what fits, and rate that higher."""
    random = np.random.default_rng(7)
    movies = pd.read_csv(FOLDER / "movies.csv")
    genres = movies["genres"].str.get_dummies()
    share = np.array([genres[liked].sum(axis=1) / genres.sum(axis=1) for liked in TASTES.values()])
    first, second = random.integers(len(TASTES), size=(2, USERS))
    fit = 0.75 * share[first] + 0.25 * share[second]

    quality = random.normal(0, 0.35, len(movies))
    fame = 2 * quality + random.normal(0, 0.6, len(movies))
    urge = 3.5 * fit + fame + random.gumbel(size=fit.shape)
    watched = (-urge).argsort(axis=1).argsort(axis=1) < random.integers(15, 70, size=(USERS, 1))
    stars = 2.5 + 2.2 * fit + quality + random.normal(0, 0.25, (USERS, 1)) + random.normal(0, 0.45, fit.shape)

    user, movie = np.nonzero(watched)
    ratings = {
        "userId": user + 1,
        "movieId": movies["movieId"].to_numpy()[movie],
        "rating": stars[watched].round().clip(1, 5).astype(int),
        "timestamp": random.integers(1_640_000_000, 1_760_000_000, size=len(user)),
    }
    users = {
        "userId": np.arange(USERS) + 1,
        "taste": np.array(list(TASTES))[first],
        "age": random.choice(["18-29", "30-44", "45-59", "60+"], USERS),
    }
    pd.DataFrame(ratings).to_csv(FOLDER / "ratings.csv", index=False, lineterminator="\n")
    pd.DataFrame(users).to_csv(FOLDER / "users.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
