"""Dynamic mode decomposition with PyDMD."""

import warnings
from pathlib import Path

import numpy as np
from pydmd import DMD, HankelDMD
from run import Answer, Work

RANK = 20


def plain(folder: Path) -> Work:
    return fit(folder, 0)


def delayed(folder: Path) -> Work:
    return fit(folder, 10)


def fit(folder: Path, delays: int) -> Work:
    warnings.simplefilter("ignore")
    stack = np.load(folder / "network.npy")
    columns = stack.reshape(len(stack), -1).T

    def work() -> Answer:
        model = HankelDMD(svd_rank=RANK, exact=True, d=delays + 1) if delays else DMD(svd_rank=RANK, exact=True)
        model.fit(columns)
        upper = np.flatnonzero(model.eigs.imag >= 0)
        order = upper[np.argsort(model.eigs.real[upper])]
        squares = np.abs(model.modes[: len(columns), order].T) ** 2
        return {
            "moduli": np.abs(model.eigs[order]),
            "angles": np.angle(model.eigs[order]),
            "modes": squares / squares.sum(axis=1, keepdims=True),
        }

    return work
