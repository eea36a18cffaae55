"""Goodness of fit of the persistence/birth model, on arrays of many replicates."""

import gzip
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from hybrid import BETA, CHARGE, ZERO, Floats, K
from numpy.typing import NDArray
from run import Answer, Work
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

FARMS, NODES, DAYS, LEVEL = 30, 69, 10, 0.05
BATCHES, REPLICATES = 20, 50  # so many in each batch
PERSISTENCE, FARM_BIRTH, OTHER_BIRTH = 0.65, 0.04, 0.015
DIAGONAL = np.arange(NODES)
LAGS = DAYS // 2
DISTANCE = 7  # the place of the spectral distance among the curves


def default_model(folder: Path) -> Work:
    """Batches of replicates are shared among threads, which beats threads within LAPACK."""
    threadpool_limits(1)
    day, source, target, weight = np.loadtxt(folder / "observed.txt", unpack=True)
    observed = np.zeros((DAYS, 1, NODES, NODES))
    observed[day.astype(int), 0, source.astype(int), target.astype(int)] = weight

    # Two samples give two envelopes, so the test itself is checked on tnkit's curves.
    rows = np.frombuffer(gzip.decompress((folder / "1-of-1.shard").read_bytes()).split(b"\n", 2)[2])
    ends = np.cumsum([DAYS] * DISTANCE + [DAYS * K, DAYS, LAGS])
    shared = test(with_distances(np.split(rows.reshape(1 + BATCHES * REPLICATES, -1), ends, axis=1)))

    def work() -> Answer:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            batches = pool.map(measure, map(simulate, np.random.default_rng(1).spawn(BATCHES)))
            curves = with_distances([np.concatenate(c) for c in zip(measure(observed), *batches, strict=True)])
        spread = [curve.std(axis=0) for curve in curves]
        spread[DISTANCE] = np.sqrt((curves[DISTANCE] ** 2).mean(axis=0))  # of the spectra, not of their distances
        verdict = {name: shared[name] for name in ("p", "envelope", "deviation")}
        return {**test(curves), "spread": np.concatenate(spread), **verdict}

    return work


def with_distances(curves: list[Floats]) -> list[Floats]:
    spectra = curves[DISTANCE].reshape(-1, DAYS, K)
    distance = np.sqrt(np.nanmean((spectra - np.nanmean(spectra, axis=0)) ** 2, axis=2))
    return [*curves[:DISTANCE], distance, *curves[DISTANCE + 1 :]]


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


def measure(days: Iterable[Floats]) -> list[Floats]:
    """Returns each curve as network × point, with the spectra in place of their distance."""
    links, nodes = Turnover(), Turnover()
    curves, spectra, zeros, activity, bits = [], [], [], [], []
    for a in days:
        present = a > 0
        i, u, v = np.unravel_index(np.flatnonzero(present), a.shape)
        w, back, out = a[i, u, v], a[i, v, u], a.sum(axis=2)
        degree = out + a.sum(axis=1)

        system = np.zeros_like(a)
        system[:, DIAGONAL, DIAGONAL] = 1
        system[i, v, u] = (BETA - 1) * w / out[i, u]
        x = np.linalg.solve(system, out[..., None])[..., 0]
        mass = x[:, :FARMS].sum(axis=1) / x.sum(axis=1)
        curves.append([*links.step(present.reshape(len(a), -1)), *nodes.step(degree > 0), mass])

        activity.append(np.bincount(i, np.sqrt(w), len(a)))
        bits.append(np.packbits(present.reshape(len(a), -1), axis=1))

        turn = np.where(u > v, 1, -1) * (w - back) / (w + back)
        laplacian = np.zeros(a.shape, dtype=complex)
        laplacian[:, DIAGONAL, DIAGONAL] = np.where(degree > 0, 1, 3)  # idle nodes sort past the spectrum's end
        size = (w + back) / np.sqrt(degree[i, u] * degree[i, v])
        laplacian[i, np.maximum(u, v), np.minimum(u, v)] = -size * np.exp(2j * np.pi * CHARGE * turn)
        values = np.linalg.eigvalsh(laplacian)
        zeros.append(np.count_nonzero(values < ZERO, axis=1))
        values = np.take_along_axis(values, zeros[-1][:, None] + np.arange(K), axis=1)
        spectra.append(np.where(values < 2.5, values, np.nan))
    daily = np.transpose(curves, (1, 2, 0))
    similarity = similarity_by_lag(np.array(bits), daily[0])
    return [*daily, np.hstack(spectra), np.transpose(zeros) * 1.0, similarity, cycle_strength(np.transpose(activity))]


def similarity_by_lag(bits: NDArray[np.uint8], links: Floats) -> Floats:
    lags = range(1, LAGS + 1)
    shared = [np.bitwise_count(bits[lag:] & bits[:-lag]).sum(axis=(0, 2)) for lag in lags]
    both = [(links[:, lag:] + links[:, :-lag]).sum(axis=1) for lag in lags]
    return np.asarray(2 * np.transpose(shared) / np.transpose(both), dtype=np.float64)


def cycle_strength(activity: Floats) -> Floats:
    x, strengths = activity - activity.mean(axis=1, keepdims=True), []
    for period in range(2, LAGS + 1):
        phases = np.eye(period)[np.arange(DAYS) % period]
        explained = ((x @ phases) ** 2 / phases.sum(axis=0)).sum(axis=1) / (x**2).sum(axis=1)
        strengths.append(1 - (1 - explained) * (DAYS - 1) / (DAYS - period))
    return np.transpose(strengths)


def by_area(rank: Floats) -> Floats:
    """Returns each network's place in the order of one curve, and its area."""
    extreme = np.maximum(1, np.ceil(rank.min(axis=1, keepdims=True)))
    area = np.maximum(0, extreme - rank).sum(axis=1)
    return np.stack([rankdata(extreme[:, 0] - area / rank.shape[1], "max"), area])


def orders(curve: Floats, one_sided: bool) -> Floats:
    """Returns the places and areas by the points of a curve and by its average."""
    n = len(curve)
    points = np.column_stack([curve, sum(curve.T) / curve.shape[1]])
    order = np.argsort(points, axis=0)
    s = np.take_along_axis(points, order, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        first, last = np.exp((s[0] - s[1]) / (s[-1] - s[1])), 1 - np.exp((s[-2] - s[-1]) / (s[-2] - s[0]))
        within = np.concatenate([[first], (s[1:-1] - s[:-2]) / (s[2:] - s[:-2]), [last]])
    lowest, highest = rankdata(points, "min", axis=0), rankdata(points, "max", axis=0)
    place = np.take_along_axis(within, np.argsort(order, axis=0), axis=0)
    below = np.where(lowest < highest, (lowest + highest - 1) / 2, lowest - 1 + place)
    rank = n - below if one_sided else np.minimum(below, n - below)
    rank[:, s[0] == s[-1]] = n  # a point at which all networks agree orders none
    return np.stack([by_area(rank[:, :-1]), by_area(rank[:, -1:])], axis=2)


def test(curves: list[Floats]) -> Answer:
    """The global rank envelope test by area. Network 0 is observed; the spectral distance is one-sided."""
    places, areas = np.concatenate([orders(curve, c == DISTANCE) for c, curve in enumerate(curves)], axis=2)
    points, starts = np.hstack(curves), np.cumsum([0] + [curve.shape[1] for curve in curves])
    best = places.min(axis=1, keepdims=True)
    p = rankdata(best[:, 0] - (areas * (places == best)).sum(axis=1) / (2 * starts[-1]), "max") / len(points)

    mean, central = points[1:].mean(axis=0), points[p > LEVEL]
    floor = central.min(axis=0)
    floor[starts[DISTANCE] : starts[DISTANCE + 1]] = 0
    low, high = np.quantile(points[1:], [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    return {
        "p": p[:1],
        "observed": points[0],
        "mean": mean,
        "envelope": central.max(axis=0) - floor,
        "deviation": np.add.reduceat(np.abs(points[0] - mean), starts[:-1]) / np.diff(starts),
        "coverage": np.add.reduceat(1.0 * ((low <= points[0]) & (points[0] <= high)), starts[:-1]) / np.diff(starts),
    }
