"""The neighbourhood formulas and the baseline in plain Python: a second opinion on the SQL."""

import math
from collections import defaultdict
from statistics import fmean


class Textbook:
    """`ratings` maps (user, movie) to a rating on 1..5; `times` maps the same to a time."""

    def __init__(self, ratings, parameters, times=None):
        self.ratings, self.p, self.times = ratings, parameters, times
        self.by_user, self.by_movie = defaultdict(dict), defaultdict(dict)
        for (user, movie), rating in ratings.items():
            self.by_user[user][movie] = self.by_movie[movie][user] = rating
        self.users = self.p.get("axis", "user") == "user"
        self.mean = fmean(ratings.values())
        self.user_bias = dict.fromkeys(self.by_user, 0)
        for _ in range(self.p["sweeps"]):
            self.movie_bias = self._biases(self.by_movie, self.user_bias, self.p["movie_damping"])
            self.user_bias = self._biases(self.by_user, self.movie_bias, self.p["user_damping"])

    def _biases(self, rows, others, damping):
        return {
            key: sum(rating - self.mean - others[other] for other, rating in row.items()) / (len(row) + damping)
            for key, row in rows.items()
        }

    def baseline(self, user, movie):
        return self.mean + self.user_bias.get(user, 0) + self.movie_bias.get(movie, 0)

    def recency(self, user, movie):
        if not self.p["half_life"]:
            return 1
        newer = sum(self.times[user, other] > self.times[user, movie] for other in self.by_user[user])
        return 0.5 ** (newer / self.p["half_life"])

    def value(self, user, movie):
        rating = self.ratings[user, movie]
        return {
            "rating": rating,
            "liking": rating / 5,
            "seen": 1,
            "user_centred": rating - fmean(self.by_user[user].values()),
            "movie_centred": rating - fmean(self.by_movie[movie].values()),
            "residual": rating - self.baseline(user, movie),
        }[self.p["compare"]]

    def similarity(self, a, b):
        """Return the similarity (None if undefined), the overlap and shared / union."""
        rows, columns = (self.by_user, self.by_movie) if self.users else (self.by_movie, self.by_user)
        x, y = ({k: self.value(*((s, k) if self.users else (k, s))) for k in rows[s]} for s in (a, b))
        shared = [key for key in x if key in y]
        jaccard = len(shared) / len({*x, *y})
        rarity = {key: math.log(len(rows) / len(columns[key])) ** (2 * self.p["iuf"]) for key in {*x, *y}}
        w = {key: rarity[key] * (self.recency(a, key) if self.users else 1) for key in x}
        total, measure = sum(w[key] for key in shared), self.p["measure"]
        if not shared or (total == 0 and measure in ("pearson", "msd")):
            return None, 0, 0
        if measure == "pearson":
            x, y = ({k: v[k] - sum(w[j] * v[j] for j in shared) / total for k in shared} for v in (x, y))
        over_all = self.p["norms"] == "all" and measure != "pearson"
        xx = sum(w[key] * x[key] ** 2 for key in (x if over_all else shared))
        yy = sum((rarity if over_all else w)[key] * y[key] ** 2 for key in (y if over_all else shared))
        dot = sum(w[key] * x[key] * y[key] for key in shared)
        squares = sum(w[key] * (x[key] - y[key]) ** 2 for key in shared)
        if measure in ("cosine", "pearson"):
            found = dot / math.sqrt(xx * yy) if min(xx, yy) > 1e-12 else None
        elif measure == "tanimoto":
            found = dot / (xx + yy - dot) if xx + yy > 1e-12 else None
        elif measure == "jaccard":
            found = jaccard
        else:
            found = 1 / (1 + (math.sqrt(squares) if measure == "euclidean" else squares / total))
        if found is not None and self.p["shrinkage"]:
            found *= (len(shared) - 1) / (len(shared) - 1 + self.p["shrinkage"])
        return found and round(found, 9), len(shared), jaccard

    def neighbours(self, a):
        """Return (id, weight, closeness) of the neighbours that are used, closest first."""
        p, found = self.p, []
        for b in self.by_user if self.users else self.by_movie:
            similarity, overlap, jaccard = self.similarity(a, b)
            if b == a or similarity is None or overlap < p["min_overlap"]:
                continue
            if (similarity if p["negative"] == "drop" else abs(similarity)) > p["min_similarity"]:
                weight = similarity * abs(similarity) ** p["amplification"]
                found.append((b, weight, weight * jaccard ** p["overlap_power"]))
        found.sort(key=lambda near: (-near[2], near[0]))
        if p["k_per_movie"] and not self.users:
            return found[: p["k_per_movie"]]
        if p["k_per_movie"]:
            per_movie = [[n for n in found if n[0] in self.by_movie[m]][: p["k_per_movie"]] for m in self.by_user[a]]
            found = [near for near in found if any(near in chosen for chosen in per_movie)]
        if p["k"] and p["k_among"] == "all":
            found = found[: p["k"]]
            if self.users and found:
                top = max(abs(closeness) for _, _, closeness in found)
                found = [(b, weight, closeness / top) for b, weight, closeness in found]
        return found

    def centre(self, user, movie):
        if self.p["centre"] == "true":
            return fmean((self.by_user[user] if self.users else self.by_movie[movie]).values())
        return self.baseline(user, movie) if self.p["centre"] == "baseline" else 0

    def opinions(self):
        """Return {(user, movie): (score, prediction)} for every pair with evidence."""
        near = {a: self.neighbours(a) for a in (self.by_user if self.users else self.by_movie)}
        found = {}
        for user in self.by_user:
            for movie in self.by_movie:
                if self.users:
                    used = [((v, movie), w, c) for v, w, c in near[user]]
                elif self.p["k_per_movie"]:
                    used = [((user, j), w, c) for j in near for m, w, c in near[j] if m == movie]
                else:
                    used = [((user, j), w, c) for j, w, c in near[movie]]
                used = [(pair, w, c) for pair, w, c in used if pair in self.ratings]
                if not self.users:
                    used = [(pair, w * self.recency(*pair), c * self.recency(*pair)) for pair, w, c in used]
                if self.p["k"] and self.p["k_among"] == "raters":
                    used = sorted(used, key=lambda one: (-one[2], one[0]))[: self.p["k"]]
                if used:
                    found[user, movie] = self._opinion(user, movie, used)
        return found

    def _opinion(self, user, movie, used):
        weights = [(pair, max(w, 0) if self.p["negative"] == "score" else w) for pair, w, _ in used]
        prediction = None
        if total := sum(abs(w) for _, w in weights):
            shift = sum(w * (self.ratings[pair] - self.centre(*pair)) for pair, w in weights) / total
            prediction = self.centre(user, movie) + shift
        score = {
            "predicted": prediction if prediction is None else min(max(prediction, 1), 5),
            "sum": sum(w * self.ratings[pair] for pair, w, _ in used),
            "vote": sum(c * (self.ratings[pair] / 5) ** self.p["vote_power"] for pair, _, c in used),
        }[self.p["rank_by"]]
        return score, prediction
