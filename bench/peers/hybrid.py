"""The three families of statistics of a hybrid network, with pandas and SciPy."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from run import Answer, Work
from scipy.linalg import eigh, solve
from threadpoolctl import threadpool_limits

FOCAL, BETA, CHARGE, K = "CR15", 0.15, 0.25, 18
ZERO = 1e-10  # eigenvalues below this are zeros
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def year(folder: Path) -> Work:
    """The days are shared among processes that are running already, which beats any use of threads."""
    pool = ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,))
    pool.submit(int).result()

    def work() -> Answer:
        day, source, target, weight, farms, nodes = contract(folder / "shipments.csv")
        days = int(day[-1]) + 1
        block = 2 * (source >= farms) + (target >= farms)
        volumes = np.bincount(block * days + day, weight, 4 * days)
        day, source, target, weight = (column[source != target] for column in (day, source, target, weight))

        bounds = np.searchsorted(day, np.arange(1, days))
        columns = (np.split(column, bounds) for column in (source, target, weight))
        solved = pool.map(partial(solve_day, farms), *columns, chunksize=8)
        tea = turnover(source * nodes + target, day, days)
        tna = turnover(np.concatenate([source, target]), np.tile(day, 2), days)
        mass, zeros, spectra = zip(*solved, strict=True)
        return {"volumes": volumes, "tea": tea, "tna": tna, "mass": mass, "zeros": zeros, "spectra": spectra}

    return work


def contract(path: Path) -> tuple[Integers, Integers, Integers, Floats, int, int]:
    """Returns the summed links in the order of their days, and the numbers of farms and nodes."""
    table = pd.read_csv(path, engine="pyarrow", dtype_backend="pyarrow")
    day = table["date"].astype("int32[pyarrow]").to_numpy().astype(np.int64)
    day -= day.min()
    region, codes = pd.factorize(pd.concat([table["source_region"], table["target_region"]]))
    focal = list(codes).index(FOCAL)
    inside = region == focal
    farm, names = pd.factorize(pd.concat([table["source"], table["target"]], ignore_index=True)[inside])
    node = len(names) + region - (region > focal)
    node[inside] = farm
    nodes = len(names) + len(codes) - 1
    source, target = np.split(node, 2)
    sums = table["weight"].astype(float).groupby((day * nodes + source) * nodes + target).sum()
    key = sums.index.to_numpy()
    return key // nodes**2, key // nodes % nodes, key % nodes, np.asarray(sums, np.float64), len(names), nodes


def turnover(item: Integers, day: Integers, days: int) -> Integers:
    """Returns the persisting, new, reactivated and churned items of each day."""
    key = np.sort(pd.unique(item * (days + 1) + day))
    day = key % (days + 1)
    new = np.diff(key // (days + 1), prepend=-1) != 0
    persist = np.diff(key, prepend=-2) == 1
    total, born, kept = (np.bincount(d, minlength=days) for d in (day, day[new], day[persist]))
    return np.stack([kept, born, total - kept - born, np.append(0, total[:-1]) - kept])


def solve_day(farms: int, source: Integers, target: Integers, w: Floats) -> tuple[float, int, Floats]:
    active, (u, v) = np.unique(np.stack([source, target]), return_inverse=True)
    values = spectrum(u, v, w, len(active))
    zeros = int(np.searchsorted(values, ZERO))
    return farm_mass(u, v, w, active < farms), zeros, values[zeros : zeros + K]


def farm_mass(u: Integers, v: Integers, w: Floats, farm: NDArray[np.bool_]) -> float:
    """Solves the teleporting walk, which restarts by outgoing weight."""
    n = len(farm)
    out = np.bincount(u, w, n)
    system = np.eye(n, order="F")
    system[v, u] = (BETA - 1) * w / out[u]
    x = solve(system, out, overwrite_a=True, check_finite=False, assume_a="gen")
    return float(x[farm].sum() / x.sum())


def spectrum(u: Integers, v: Integers, w: Floats, n: int) -> Floats:
    a = np.zeros((n, n))
    a[u, v] = w
    back, degree = a[v, u], np.bincount(u, w, n) + np.bincount(v, w, n)
    entry = -(w + back) / np.sqrt(degree[u] * degree[v]) * np.exp(2j * np.pi * CHARGE * (w - back) / (w + back))
    laplacian = np.eye(n, dtype=complex, order="F")
    laplacian[u, v], laplacian[v, u] = entry, entry.conj()
    values: Floats = eigh(laplacian, eigvals_only=True, overwrite_a=True, check_finite=False, driver="evd")
    return values
