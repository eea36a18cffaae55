"""Reading an edge list into a sparse matrix with a row per day."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray
from run import Answer, Work
from scipy import sparse

DAY = 86400


def daily_matrix(keys: NDArray[np.int64], n: int) -> Answer:
    """Count sorted keys (day * n + source) * n + target, with a column for every pair of nodes.

    One sort of whole keys is about four times quicker than letting SciPy add up the repeats.
    """
    days = int(keys[-1]) // (n * n) + 1
    first = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    weights = np.diff(np.r_[first, len(keys)]).astype(float)
    keys = keys[first]
    starts = np.searchsorted(keys, np.arange(days + 1) * n * n)
    matrix = sparse.csr_array((weights, keys % (n * n), starts), shape=(days, n * n))
    return {"nodes": [n], "edges": np.diff(matrix.indptr)}


def edge_list(folder: Path) -> Work:
    def work() -> Answer:
        rows = pd.read_csv(folder / "messages.csv", engine="pyarrow")
        # Text stays in Arrow's arrays here, and Arrow has parsed the dates.
        codes, nodes = pd.factorize(pd.concat([rows["source"], rows["target"]], ignore_index=True))
        n = len(nodes)
        day = rows["time"].to_numpy().view(np.int64) // DAY  # either kind of time is in seconds
        day -= day.min()
        return daily_matrix(np.sort((day * n + codes[: len(rows)]) * n + codes[len(rows) :]), n)

    return work


def text_with_polars(folder: Path) -> Work:
    def work() -> Answer:
        # The two columns share one numbering of the ids, which starts afresh in every run. Reading
        # text and converting it is quicker than asking the reader for dates and categories.
        ids = pl.col("source", "target").cast(pl.Categorical(pl.Categories.random()))
        day = pl.col("time").str.to_datetime("%Y-%m-%d %H:%M:%S", cache=False).dt.date()
        text = pl.scan_csv(folder / "messages.csv", infer_schema=False)
        rows = text.select(day.to_physical(), ids.to_physical()).collect()
        days, sources, targets = (column.to_numpy().astype(np.int64) for column in rows)
        n = int(max(sources.max(), targets.max())) + 1
        return daily_matrix(np.sort(((days - days.min()) * n + sources) * n + targets), n)

    return work
