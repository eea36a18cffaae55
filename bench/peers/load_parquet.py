"""Reading Parquet into the weights of each day's links. As a program, it writes the input."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from run import Answer, Work

NODE_BITS = 20  # the benchmark's ids fit, so that a day and a link make one integer
MICROSECONDS_PER_DAY = 86_400_000_000


def edge_list(folder: Path) -> Work:
    def work() -> Answer:
        rows = pl.scan_parquet(folder / "messages.parquet")
        ends = pl.col("source", "target")
        if rows.collect_schema()["source"] == pl.String:
            rows = rows.with_columns(ends.cast(pl.Categorical(pl.Categories.random())).to_physical())
        day = pl.col("time").to_physical() // MICROSECONDS_PER_DAY
        key = (day * 2**NODE_BITS + pl.col("source")) * 2**NODE_BITS + pl.col("target")
        table = rows.select(ends, key=key).collect()
        nodes = pl.concat([table["source"].unique(), table["target"].unique()]).n_unique()
        # NumPy's sort of whole keys is quicker than Polars' own sort, and than group_by in either engine.
        keys = np.sort(table["key"].to_numpy())
        first = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
        links, _weights = keys[first], np.diff(np.r_[first, len(keys)])
        days = np.arange(links[0] >> 2 * NODE_BITS, (links[-1] >> 2 * NODE_BITS) + 2)
        return {"nodes": [nodes], "edges": np.diff(np.searchsorted(links, days << 2 * NODE_BITS))}

    return work


def write_input(folder: Path) -> None:
    rows = pd.read_csv(folder / "messages.csv", engine="pyarrow")
    seconds = rows["time"].to_numpy().view(np.int64)  # either kind of time is in seconds
    rows["time"] = seconds.astype("datetime64[s]").astype("datetime64[us]")
    rows.to_parquet(folder / "messages.parquet")


if __name__ == "__main__":
    write_input(Path(sys.argv[1]))
