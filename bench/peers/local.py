"""Decentralised wave clustering: a Toeplitz-plus-Hankel pencil at every vertex.

The vertices go through LAPACK in stacks, on one thread for each core. The pencil
is put in symmetric form, so that eigh can stand in for the slower SVD.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from run import Answer, Work
from scipy import sparse
from threadpoolctl import threadpool_limits

Array = NDArray[np.float64]

SAMPLES, SPEED, CLUSTERS = 120, 1.4, 3
CANDIDATES = CLUSTERS + 2  # the pencil invents a few weak roots
STACK = 250


def slow_modes(shift: Array, values: Array, first: Array) -> tuple[Array, Array]:
    """Returns cos ω and the weight of the slowest modes of pencils of one rank."""
    scale, sign = np.abs(values) ** -0.5, np.sign(values)
    shift = shift * (sign * scale)[:, :, None] * scale[:, None, :]
    roots = np.linalg.eigvals(shift)
    real = np.where((roots.imag == 0) & (roots.real < 1 + 1e-6), roots.real, -2.0)
    cosines = -np.sort(-real, axis=1)[:, :CANDIDATES]
    shifted = shift[:, None] - (cosines[:, :, None, None] + 1e-11) * np.eye(shift.shape[1])
    vectors = np.linalg.solve(shifted, np.ones(shift.shape[1]))
    weights = np.einsum("vlr,vr->vl", vectors, first * scale) ** 2 / np.einsum("vlr,vr->vl", vectors**2, sign)
    kept = np.argsort(np.abs(weights) < 1e-10, axis=1, kind="stable")[:, :CLUSTERS]
    return np.take_along_axis(cosines, kept, 1), np.take_along_axis(weights, kept, 1)


def listen(series: Array) -> tuple[Array, Array]:
    """Returns the eigenvalues and components that each row of series gives by itself."""
    moments = (series + np.hstack([series[:, :1], series[:, :-1]])) / 2  # sums of cos kω
    shifted = (moments[:, 1:] + np.hstack([moments[:, 1:2], moments[:, :-2]])) / 2
    i, j = np.indices((SAMPLES // 2, SAMPLES // 2))
    values, vectors = np.linalg.eigh((moments[:, i + j] + moments[:, abs(i - j)]) / 2)
    order = np.argsort(-np.abs(values), axis=1)
    values, vectors = np.take_along_axis(values, order, 1), np.take_along_axis(vectors, order[:, None, :], 2)
    shift = vectors.transpose(0, 2, 1) @ ((shifted[:, i + j] + shifted[:, abs(i - j)]) / 2) @ vectors
    first = vectors[:, 0, :] * values
    ranks = (np.abs(values) > 1e-13 * np.abs(values[:, :1])).sum(axis=1)
    cosines, weights = np.empty((2, len(series), CLUSTERS))
    for rank in np.unique(ranks):
        rows = ranks == rank
        cosines[rows], weights[rows] = slow_modes(shift[rows, :rank, :rank], values[rows, :rank], first[rows, :rank])
    return (2 - 2 * cosines) / SPEED**2, weights * 2 / (1 + cosines)


def cluster(folder: Path) -> Work:
    source, target, weight = np.load(folder / "links.npy").T
    start = np.load(folder / "start.npy").ravel()
    n = len(start)
    upper = sparse.csr_array((weight, (source.astype(int), target.astype(int))), shape=(n, n))

    def work() -> Answer:
        graph = upper + upper.T
        degree = graph.sum(axis=1)
        scale = sparse.diags_array(np.where(degree > 0, degree, 1) ** -0.5)
        step = (SPEED**2 * (scale @ graph @ scale) + sparse.diags_array(2 - SPEED**2 * (degree > 0))).tocsr()
        states = np.empty((SAMPLES + 1, n))
        states[:2] = start
        for k in range(2, SAMPLES + 1):
            states[k] = step @ states[k - 1] - states[k - 2]
        series = np.ascontiguousarray(states[1:].T)
        with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
            found = list(pool.map(listen, np.array_split(series, -(-n // STACK))))
        eigenvalues, components = (np.vstack(part) for part in zip(*found, strict=True))
        return {"eigenvalues": np.median(eigenvalues, axis=0), "signs": np.sign(components[:, 1:])}

    return work
