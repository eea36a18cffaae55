"""Goodness of fit of the persistence/birth model, on arrays of many replicates."""

import gzip
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from hybrid import BETA, CHARGE, Floats, K
from numpy.typing import NDArray
from run import Answer, Work
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

FARMS, NODES, DAYS, LEVEL = 30, 69, 10, 0.05
BATCHES, REPLICATES = 20, 50  # so many in each batch
PERSISTENCE, FARM_BIRTH, OTHER_BIRTH = 0.65, 0.04, 0.015
DIAGONAL = np.arange(NODES)


def default_model(folder: Path) -> Work:
    """Batches of replicates are shared among threads, which beats threads within LAPACK."""
    threadpool_limits(1)
    day, source, target, weight = np.loadtxt(folder / "observed.txt", unpack=True)
    observed = np.zeros((DAYS, 1, NODES, NODES))
    observed[day.astype(int), 0, source.astype(int), target.astype(int)] = weight

    # Two samples give two envelopes, so the test itself is checked on tnkit's curves.
    rows = np.frombuffer(gzip.decompress((folder / "1-of-1.shard").read_bytes()).split(b"\n", 2)[2])
    counts, values = np.split(rows.reshape(1 + BATCHES * REPLICATES, -1), [-DAYS * K], axis=1)
    shared = test(with_distances(counts.reshape(len(counts), -1, DAYS), values.reshape(-1, DAYS, K)))

    def work() -> Answer:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            batches = pool.map(measure, map(simulate, np.random.default_rng(1).spawn(BATCHES)))
            curves = with_distances(*map(np.concatenate, zip(measure(observed), *batches, strict=True)))
        spread = curves.std(axis=0)
        spread[-1] = np.sqrt((curves[:, -1] ** 2).mean(axis=0))  # of the spectra, not of their distances
        return {**test(curves), "spread": spread, **{name: shared[name] for name in ("p", "envelope", "deviation")}}

    return work


def with_distances(curves: Floats, spectra: Floats) -> Floats:
    distance = np.sqrt(np.nanmean((spectra - np.nanmean(spectra, axis=0)) ** 2, axis=2))
    return np.concatenate([curves, distance[:, None]], axis=1)


def simulate(rng: np.random.Generator) -> Iterator[Floats]:
    """Yields the replicates' weights day by day. Random numbers are drawn for links, not for pairs."""
    birth = np.full((NODES, NODES), OTHER_BIRTH)
    birth[:FARMS, :FARMS] = FARM_BIRTH
    np.fill_diagonal(birth, 0)
    flat = np.zeros(REPLICATES * NODES**2)
    alive = np.empty(0, dtype=np.int64)
    for _ in range(DAYS):
        survives = rng.random(len(alive)) < PERSISTENCE
        flat[alive] *= survives * (0.85 + 0.3 * rng.random(len(alive)))
        born = np.cumsum(rng.geometric(FARM_BIRTH, int(1.1 * FARM_BIRTH * flat.size))) - 1
        born = born[born < flat.size]
        born = born[(FARM_BIRTH * rng.random(len(born)) < birth.ravel()[born % NODES**2]) & (flat[born] == 0)]
        flat[born] = 1 + np.floor(120 * rng.random(len(born)) ** 2)
        alive = np.concatenate([alive[survives], born])
        yield flat.reshape(REPLICATES, NODES, NODES)


class Turnover:
    def __init__(self) -> None:
        self.before = self.ever = np.zeros((1, 1), dtype=bool)

    def step(self, present: NDArray[np.bool_]) -> list[Floats]:
        """Returns the count, novelty and persistence of one more day."""
        total, new, kept = (np.count_nonzero(x, axis=1) for x in (present, present & ~self.ever, present & self.before))
        self.before, self.ever = present, self.ever | present
        return [total.astype(float), new / total, kept / total]


def measure(days: Iterable[Floats]) -> tuple[Floats, Floats]:
    """Returns curves as network × curve × day, and spectra as network × day × eigenvalue."""
    links, nodes, curves, spectra = Turnover(), Turnover(), [], []
    for a in days:
        present = a > 0
        i, u, v = np.unravel_index(np.flatnonzero(present), a.shape)
        w, back, out = a[i, u, v], a[i, v, u], a.sum(axis=2)
        degree = out + a.sum(axis=1)

        system = np.zeros_like(a)
        system[:, DIAGONAL, DIAGONAL] = 1
        system[i, v, u] = (BETA - 1) * w / out[i, u]
        x = np.linalg.solve(system, np.ones((len(a), NODES, 1)))[..., 0]
        mass = x[:, :FARMS].sum(axis=1) / x.sum(axis=1)
        curves.append([*links.step(present.reshape(len(a), -1)), *nodes.step(degree > 0), mass])

        turn = np.where(u > v, 1, -1) * (w - back) / (w + back)
        laplacian = np.zeros(a.shape, dtype=complex)
        laplacian[:, DIAGONAL, DIAGONAL] = np.where(degree > 0, 1, 3)  # idle nodes sort past the spectrum's end
        size = (w + back) / np.sqrt(degree[i, u] * degree[i, v])
        laplacian[i, np.maximum(u, v), np.minimum(u, v)] = -size * np.exp(2j * np.pi * CHARGE * turn)
        values = np.linalg.eigvalsh(laplacian)[:, :K]
        spectra.append(np.where(values < 2.5, values, np.nan))
    return np.transpose(curves, (2, 1, 0)), np.transpose(spectra, (1, 0, 2))


def by_area(rank: Floats) -> Floats:
    """Returns each network's place in the order of each curve, and its area."""
    extreme = np.maximum(1, np.ceil(rank.min(axis=2, keepdims=True)))
    area = np.maximum(0, extreme - rank).sum(axis=2)
    return np.stack([rankdata(extreme[..., 0] - area / rank.shape[2], "max", axis=0), area])


def test(curves: Floats) -> Answer:
    """The global rank envelope test by area. Network 0 is observed; the last curve is one-sided."""
    n = len(curves)
    points = np.concatenate([curves, curves.mean(axis=2, keepdims=True)], axis=2)
    order = np.argsort(points, axis=0)
    s = np.take_along_axis(points, order, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        first, last = np.exp((s[0] - s[1]) / (s[-1] - s[1])), 1 - np.exp((s[-2] - s[-1]) / (s[-2] - s[0]))
        within = np.concatenate([[first], (s[1:-1] - s[:-2]) / (s[2:] - s[:-2]), [last]])
    lowest, highest = rankdata(points, "min", axis=0), rankdata(points, "max", axis=0)
    place = np.take_along_axis(within, np.argsort(order, axis=0), axis=0)
    below = np.where(lowest < highest, (lowest + highest - 1) / 2, lowest - 1 + place)
    rank = np.minimum(below, n - below)
    rank[:, -1] = n - below[:, -1]
    places, areas = np.concatenate([by_area(rank[..., :-1]), by_area(rank[..., -1:])], axis=2)
    best = places.min(axis=1, keepdims=True)
    p = rankdata(best[:, 0] - (areas * (places == best)).sum(axis=1) / points[0].size, "max") / n

    mean, central = curves[1:].mean(axis=0), curves[p > LEVEL]
    floor = central.min(axis=0)
    floor[-1] = 0
    low, high = np.quantile(curves[1:], [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    return {
        "p": p[:1],
        "observed": curves[0],
        "mean": mean,
        "envelope": central.max(axis=0) - floor,
        "deviation": np.abs(curves[0] - mean).mean(axis=1),
        "coverage": ((low <= curves[0]) & (curves[0] <= high)).mean(axis=1),
    }
