"""The method of package states in NumPy, SciPy and scikit-learn.

To the peer's advantage, it leaves out the steps that find nothing in the benchmark's
network: unusual snapshots, changes of activity, the checks that a state is not merely
busier and that a change involves several links, and the merging and dividing of states.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from run import Answer, Work
from scipy import sparse, special
from scipy.ndimage import maximum_filter1d
from scipy.signal import lfilter
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

Array = NDArray[Any]
Cut = tuple[Array, Array]
DIMENSIONS = 12


def matters(vectors: list[Any], weights: Array) -> bool:
    """Tests the last vector but one in the regression of the last on all others."""
    table = np.array(vectors)
    precision = np.linalg.inv((table * weights) @ table.T)
    explained = precision[-1, -2] ** 2 / (precision[-1, -1] * precision[-2, -2])
    return bool(special.betainc((len(weights) - len(vectors) + 1) / 2, 0.5, 1 - explained) < 0.0005 / DIMENSIONS)


@dataclass
class View:
    points: Array
    weights: Array

    def mean(self, rows: Array) -> Array:
        result: Array = self.weights[rows] @ self.points[rows] / self.weights[rows].sum()
        return result

    def separation(self, cut: Cut) -> float:
        means = [self.mean(rows) for rows in cut]
        distance = np.linalg.norm(means[0] - means[1])
        direction = (means[0] - means[1]) / distance
        squares = sum(
            self.weights[r] @ ((self.points[r] - m) @ direction) ** 2 for r, m in zip(cut, means, strict=True)
        )
        return float(distance / np.sqrt(squares / sum(self.weights[rows].sum() for rows in cut)))

    def cuts(self, rows: Array, fewest: int) -> Iterator[Cut]:
        rows = rows[self.weights[rows] > 0]
        points = self.points[rows]
        for attempt in range(5):
            model = KMeans(2, n_init=4 if attempt else 1, random_state=0)
            second = model.fit_predict(points if attempt else points[:, :1], sample_weight=self.weights[rows]) == 1
            if fewest <= second.sum() <= len(rows) - fewest:
                yield rows[~second], rows[second]
            if attempt:
                direction = np.diff(model.cluster_centers_, axis=0)[0]
                points = points - np.outer(points @ direction, direction / (direction @ direction))

    def tells_apart(self, cut: Cut) -> bool:
        if self.separation(cut) < 1:
            return False
        rows = np.sort(np.concatenate(cut))
        rows = rows[self.weights[rows] > 0]
        weights, member = self.weights[rows], np.isin(rows, cut[0])
        for values in (self.points[rows] - self.mean(rows)).T:
            known = [np.ones(len(rows))]
            for memory in 3 ** np.arange(int(np.emath.logn(3, len(rows) / 8)) + 1):
                sums, totals = lfilter([1], [1, 1 / memory - 1], [weights * values, weights])
                known.append(np.r_[0, (sums / totals)[:-1]])
            if not matters([*known, member, values], weights):
                continue
            if matters([known[0], member, special.ndtri(rankdata(values) / (len(rows) + 1))], weights):
                return True
        return False

    @cached_property
    def scores(self) -> list[Array]:
        """The moving-sum differences over their usual size, for windows of 1, 2, 4, … rows."""
        n = len(self.weights)
        totals = np.r_[0, self.weights.cumsum()]
        sums = np.c_[np.zeros(DIMENSIONS), (self.points.T * self.weights).cumsum(axis=1)]
        variances = self.weights @ (self.points - self.mean(np.arange(n))) ** 2 / n
        scales, levels = 0.35 * np.sqrt(variances * min(1, n / 100)), []
        for width in (1 << level for level in range((n // 8).bit_length())):
            s, t = np.pad(sums, ((0, 0), (width, width)), "edge"), np.pad(totals, width, "edge")
            lo, at, hi = slice(n), slice(width, width + n), slice(2 * width, 2 * width + n)
            before, after = t[at] - t[lo], t[hi] - t[at]
            norms = np.sqrt(np.maximum(before * after * (before + after), 1e-300))
            steps = np.abs((s[:, hi] - s[:, at]) * (before / norms) - (s[:, at] - s[:, lo]) * (after / norms))
            usual = np.median(steps[:, width : n - width : max(1, width // 4)], axis=1) / 0.6745
            scales = np.maximum(scales, usual * (1 + 3 * width / n))
            levels.append(steps / scales[:, None])
        return levels

    def lasts(self, row: int, level: int, threshold: float) -> bool:
        k, width = self.scores[level][:, row].argmax(), 1 << level
        if self.scores[level][k, row] <= threshold:
            return False
        near, far = (self.sides(row, rows) for rows in (width, max(width, 5)))
        jump, held = (self.mean(after)[k] - self.mean(before)[k] for before, after in (near, far))
        median = np.median(self.points[far[1], k]) - np.median(self.points[far[0], k])
        return bool(min(held / jump, median / jump) >= 0.5)

    def sides(self, row: int, width: int) -> Cut:
        return np.arange(max(row - width, 0), row), np.arange(row, min(row + width, len(self.weights)))


def view_of(matrix: sparse.csr_array) -> View:
    def scales(squares: Array) -> Array:
        result: Array = 1 / np.sqrt(squares + squares[squares > 0].mean())
        return result

    scaled = matrix.sqrt()
    scaled.data *= scales(matrix.sum(axis=0))[scaled.indices]
    squares, volumes = scaled.power(2).sum(axis=1), np.maximum(scaled.sum(axis=1), 1e-300)
    weights = volumes**2 / np.maximum(squares, 1e-300)
    scaled.data *= np.repeat(scales(squares), np.diff(scaled.indptr))
    vectors, singular, _ = randomized_svd(scaled, DIMENSIONS, n_oversamples=4, n_iter=4, random_state=0)
    points = vectors * singular / (scales(squares) * volumes)[:, None]
    return View(points * (squares > 0)[:, None], np.minimum(weights, np.quantile(weights, 0.9)))


Halves = Callable[[int], tuple[View, View]]


def split(whole: View, halves: Halves, rows: Array) -> Cut | None:
    def predicts(half: View, other: View, part: Array) -> bool:
        def likeness(cut: Cut) -> float:
            return float(abs(np.isin(cut[0], part).mean() - np.isin(cut[1], part).mean()))

        closest = max(half.cuts(rows, 3), key=likeness)
        return likeness(closest) > 0.3 and other.tells_apart(closest)

    for cut in whole.cuts(rows, len(whole.weights) // 100):
        if whole.separation(cut) > 3:
            for a, b in map(halves, range(3)):
                if a.tells_apart(cut) and b.tells_apart(cut) and (predicts(a, b, cut[0]) or predicts(b, a, cut[0])):
                    return cut
    return None


def viterbi(costs: Array, penalty: float) -> Array:
    totals = costs.tolist()
    for before, row in zip(totals, totals[1:], strict=False):
        cap = min(before) + penalty
        row[:] = [cost + min(total, cap) for cost, total in zip(row, before, strict=True)]
    path = [int(np.argmin(totals[-1]))]
    for row in reversed(totals[:-1]):
        least = min(row)
        path.append(row.index(least) if least + penalty < row[path[-1]] else path[-1])
    return np.array(path[::-1])


def find_states(whole: View, halves: Halves) -> Array:
    n = len(whole.weights)
    states, pending = [], [np.arange(n)]
    while pending:
        rows = pending.pop(0)
        if cut := split(whole, halves, rows):
            pending += cut
        else:
            states.append(rows)
    labels, centres = np.zeros(n, int), np.array([whole.mean(rows) for rows in states])
    for state, rows in enumerate(states):
        labels[rows] = state
    residuals = whole.points - centres[labels]
    covariance = (residuals.T * whole.weights) @ residuals / n
    directions = np.linalg.solve(covariance + 0.01 * covariance.diagonal().mean() * np.eye(DIMENSIONS), centres.T)
    costs = whole.weights[:, None] * ((centres @ directions).diagonal() / 2 - whole.points @ directions)
    for _ in range(2):
        switches = 1 + np.count_nonzero(np.diff(labels))
        labels = viterbi(costs, max(0, np.log((n + 1 - switches) / switches * (len(states) - 1))))
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse] + 1


def find_changes(whole: View, halves: Halves) -> list[int]:
    found: list[int] = []
    for level in range(1, len(whole.scores)):
        scores, reach = whole.scores[level].max(axis=0), max(1 << level, 5)
        peaks = np.flatnonzero((scores > 7) & (scores == maximum_filter1d(scores, (2 << level) - 1)))
        for row in peaks[np.argsort(-scores[peaks])].tolist():
            if all(abs(row - other) >= reach for other in found) and whole.lasts(row, level, 7):
                if any(all(half.lasts(row, level, 4) for half in halves(i)) for i in range(3)):
                    found.append(row)
    changes = []
    for row in sorted(found):
        before, after = (whole.mean(rows) for rows in whole.sides(row, 20))
        along = (whole.points[row - 5 : row + 5] - (before + after) / 2) @ (after - before)
        votes = whole.weights[row - 5 : row + 5] * np.clip(along / np.sum((after - before) ** 2), -1, 1)
        changes.append(row - 5 + int(np.r_[0, votes.cumsum()].argmin()))
    return changes


def planted(folder: Path) -> Work:
    time, source, target = np.fromfile(folder / "contacts.int32", "<i4").reshape(-1, 3).T
    nodes = int(max(source.max(), target.max())) + 1
    pairs, links = np.unique(source * nodes + target, return_inverse=True)
    matrix = sparse.csr_array((np.ones(len(time)), (time, links.astype(np.int32))))

    def work() -> Answer:
        @cache
        def halves(halving: int) -> tuple[View, View]:
            side = np.random.default_rng(halving).permutation(nodes) % 2
            a, b = (view_of(matrix[:, (side[pairs // nodes] == s) & (side[pairs % nodes] == s)]) for s in (0, 1))
            return a, b

        whole = view_of(matrix)
        return {"states": find_states(whole, halves), "changes": find_changes(whole, halves)}

    return work
