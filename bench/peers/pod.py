"""Proper orthogonal decomposition with NumPy, SciPy and scikit-learn."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from run import Answer, Work
from scipy import sparse
from scipy.linalg import eigh
from sklearn.decomposition import PCA

MODES = 10
Array = NDArray[Any]


def snapshots(folder: Path) -> Array:
    stack: Array = np.load(folder / "network.npy")
    return stack.reshape(len(stack), -1)


def oriented(eigenvalues: Array, coordinates: Array, modes: Array) -> dict[str, Array]:
    """Makes each mode's largest entry positive. Coordinates and modes have a row per mode."""
    signs = np.sign(np.take_along_axis(modes, np.abs(modes).argmax(axis=1, keepdims=True), axis=1))
    return {"eigenvalues": eigenvalues, "coordinates": coordinates * signs, "modes": modes * signs}


def by_gram(x: Array) -> Answer:
    """Centres the Gram matrix, not the data, which saves a copy of them."""
    gram = (x @ x.T).astype(np.float64, copy=False)
    means = gram.mean(axis=0)
    gram += means.mean() - means - means[:, None]
    values, vectors = eigh(gram, subset_by_index=(len(x) - MODES, len(x) - 1), check_finite=False)
    singular, vectors = np.sqrt(values[::-1, None]), vectors.T[::-1]
    return oriented(values[::-1], vectors * singular, (vectors / singular).astype(x.dtype) @ x)


def binary(folder: Path) -> Work:
    x = snapshots(folder).astype(np.float32)  # counts this small are exact in it
    return lambda: by_gram(x)


def dense(folder: Path) -> Work:
    x = snapshots(folder)
    return lambda: by_gram(x)


def by_pca(x: Array | sparse.csr_array, solver: str, modes: int = MODES) -> dict[str, Array]:
    model = PCA(modes, svd_solver=solver, random_state=0)
    coordinates = model.fit_transform(x)
    return oriented(model.singular_values_**2, coordinates.T, model.components_)


def pca(folder: Path) -> Work:
    x = snapshots(folder)
    return lambda: by_pca(x, "randomized")


def binned(rows: pd.DataFrame, seconds: int) -> sparse.csr_array:
    source, target, time = (rows[name].to_numpy() for name in ("source", "target", "time"))
    links, _ = pd.factorize(source * (target.max() + 1) + target)
    bins = time // seconds
    return sparse.csr_array((np.ones(len(rows)), (bins - bins.min(), links)))


def email(folder: Path) -> Work:
    def work() -> Answer:
        rows = pd.read_csv(folder / "email.txt.gz", sep=" ", names=["source", "target", "time"], engine="pyarrow")
        answer = by_pca(binned(rows, 86400), "arpack")
        del answer["modes"]  # the two sides number the links differently
        return answer

    return work


def command(folder: Path) -> Work:
    """The peer does not compare its modes with those of shifted networks, as the command does."""

    def work() -> Answer:
        rows = pd.read_csv(folder / "contacts.csv", engine="pyarrow")
        return {"eigenvalues": by_pca(binned(rows, 3600), "arpack", 6)["eigenvalues"]}

    return work
