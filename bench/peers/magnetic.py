"""Spectra of the normalised magnetic Laplacian with the weighted phase."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from run import Answer, Work
from scipy import sparse
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

CHARGE = 0.25


def smallest(folder: Path) -> Work:
    """The largest eigenvalues of I - L, to the accuracy that tnkit gives.

    This is quicker than asking for the smallest of L, by shift and invert or not.
    """
    threadpool_limits(1)  # a second thread slows ARPACK at this size
    _, source, target, weight = np.loadtxt(folder / "links.txt", unpack=True)
    n = int(max(source.max(), target.max())) + 1
    a = sparse.csr_array((weight, (source.astype(int), target.astype(int))), shape=(n, n))

    def work() -> Answer:
        h = (a + 1j * a.T).tocoo()  # each entry holds the weights of both directions
        forth, back = h.data.real, h.data.imag
        degree = np.bincount(h.row, forth + back, n)
        size = (forth + back) / np.sqrt(degree[h.row] * degree[h.col])
        h.data = size * np.exp(2j * np.pi * CHARGE * (forth - back) / (forth + back))
        values = eigsh(h.tocsr(), 30, which="LA", tol=1e-6, v0=np.ones(n), return_eigenvectors=False)
        return {"spectra": np.sort(1 - values)}

    return work


def daily(folder: Path) -> Work:
    """Batches of days are shared among threads, which beats threads within LAPACK."""
    threadpool_limits(1)
    day, source, target, weight = np.loadtxt(folder / "links.txt", unpack=True)
    n = int(max(source.max(), target.max())) + 1
    days = np.zeros((int(day.max()) + 1, n, n))
    days[day.astype(int), source.astype(int), target.astype(int)] = weight

    def spectra(a: NDArray[np.float64]) -> NDArray[np.float64]:
        t, u, v = np.unravel_index(np.flatnonzero(a > 0), a.shape)
        forth, back, degree = a[t, u, v], a[t, v, u], a.sum(axis=1) + a.sum(axis=2)
        turn = np.sign(u - v) * (forth - back) / (forth + back)
        size = (forth + back) / np.sqrt(degree[t, u] * degree[t, v])
        h = np.zeros(a.shape, dtype=complex)
        h[t, np.maximum(u, v), np.minimum(u, v)] = -size * np.exp(2j * np.pi * CHARGE * turn)
        return np.asarray(1 + np.linalg.eigvalsh(h), dtype=np.float64)

    def work() -> Answer:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return {"spectra": np.concatenate(list(pool.map(spectra, np.array_split(days, 16))))}

    return work
