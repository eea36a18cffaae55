"""Reading an edge list into a sparse matrix with a row per day."""

from pathlib import Path

import numpy as np
import pandas as pd
from run import Answer, Work
from scipy import sparse


def edge_list(folder: Path) -> Work:
    def work() -> Answer:
        rows = pd.read_csv(folder / "messages.csv", engine="pyarrow")
        # Text stays in Arrow's arrays here, and Arrow has parsed the dates.
        codes, nodes = pd.factorize(pd.concat([rows["source"], rows["target"]], ignore_index=True))
        n = len(nodes)
        day = rows["time"].to_numpy().view(np.int64) // 86400  # either kind of time is in seconds
        day -= day.min()
        days = int(day.max()) + 1
        # One sort of whole keys, with a column for every pair of nodes, is about
        # four times quicker than letting SciPy add up the repeats.
        keys = np.sort((day * n + codes[: len(rows)]) * n + codes[len(rows) :])
        first = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
        weights = np.diff(np.r_[first, len(keys)]).astype(float)
        keys = keys[first]
        starts = np.searchsorted(keys, np.arange(days + 1) * n * n)
        matrix = sparse.csr_array((weights, keys % (n * n), starts), shape=(days, n * n))
        return {"nodes": [n], "edges": np.diff(matrix.indptr)}

    return work
