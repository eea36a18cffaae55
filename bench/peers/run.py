"""Measures one peer and prints the result as JSON, or describes the installed peers.

    run.py MODULE.FUNCTION FOLDER MIN_RUNS MIN_SECONDS

A peer takes the folder that holds its input, does what is not to be timed, and
returns the work to time. That returns its results by name, as real arrays.
"""

import base64
import gc
import importlib
import json
import platform
import resource
import sys
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_info

Answer = Mapping[str, ArrayLike]
Work = Callable[[], Answer]


def peak_memory() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def measure(peer: Callable[[Path], Work], folder: Path, runs: int, seconds: float) -> dict[str, object]:
    before = peak_memory()
    work = peer(folder)
    times: list[float] = []
    began = time.perf_counter()
    while len(times) < runs or time.perf_counter() - began < seconds:
        answer: Answer = {}
        gc.collect()
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            memory = peak_memory() - before
    encoded = {name: base64.b64encode(np.asarray(v, "<f8").tobytes()).decode() for name, v in answer.items()}
    return {"Seconds": min(times), "Bytes": memory, "Answer": encoded}


def describe() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "scikit-learn", "PyDMD"))
    kernels = ", ".join(
        f"{blas['internal_api']} {blas['version']} ({blas.get('architecture')} kernel, {blas['num_threads']} threads)"
        for blas in threadpool_info()
    )
    return f"Python {platform.python_version()}, {packages}; {kernels}."


def main(args: list[str]) -> None:
    if not args:
        print(describe())
        return
    name, folder, runs, seconds = args
    module, function = name.split(".")
    peer = getattr(importlib.import_module(module), function)
    print(json.dumps(measure(peer, Path(folder), int(runs), float(seconds))))


if __name__ == "__main__":
    main(sys.argv[1:])
