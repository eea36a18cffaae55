"""Writes Parquet files into the working folder, each with the table that it holds as NAME.txt."""

import datetime as dt
import random
import uuid
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

MOMENT = dt.datetime(1969, 12, 31, 23, 5, 6, 250000)
KEY = uuid.UUID(int=2**100 + 5)

# For each column: its type, two values, and their texts. A null stands between them.
TYPES: dict[str, tuple[Any, list[Any], list[str]]] = {
    "bool": (pa.bool_(), [True, False], ["true", "false"]),
    "i8": (pa.int8(), [-128, 7], ["-128", "7"]),
    "u32": (pa.uint32(), [2**32 - 1, 0], ["4294967295", "0"]),
    "i64": (pa.int64(), [-(2**63), 2**53 + 1], ["-9223372036854775808", "9007199254740993"]),
    "u64": (pa.uint64(), [2**64 - 1, 3], ["18446744073709551615", "3"]),
    "f32": (pa.float32(), [0.1, 2.0**31], ["0.1", "2147483648"]),
    "f64": (pa.float64(), [-2.5, float("nan")], ["-2.5", ""]),
    "text": (pa.large_string(), ["Zoë", "007"], ["Zoë", "007"]),
    "category": (pa.dictionary(pa.int8(), pa.string()), ["b", "a"], ["b", "a"]),
    "bytes": (pa.binary(), [b"ann", b"\x00\xff"], ["ann", "0x00ff"]),
    "cents": (pa.decimal128(9, 2), [Decimal("-0.05"), Decimal("100.00")], ["-0.05", "100"]),
    "wide": (pa.decimal128(38, 0), [Decimal(10**30), Decimal(-1)], [str(10**30), "-1"]),
    "date": (pa.date32(), [MOMENT.date(), dt.date(2019, 3, 1)], ["1969-12-31", "2019-03-01"]),
    "clock": (pa.time64("us"), [MOMENT.time(), dt.time()], ["23:05:06.25", "00:00:00"]),
    "ms": (pa.timestamp("ms"), [MOMENT, 1000], ["1969-12-31 23:05:06.25", "1970-01-01 00:00:01"]),
    "us": (pa.timestamp("us", "Asia/Tokyo"), [1, -(10**6)], ["1970-01-01T00:00:00.000001Z", "1969-12-31T23:59:59Z"]),
    "ns": (pa.timestamp("ns"), [1, 0], ["1970-01-01 00:00:00.000000001", "1970-01-01 00:00:00"]),
    "lasts_ms": (pa.duration("ms"), [1500, 0], ["1.5s", "0s"]),
    "lasts_ns": (pa.duration("ns"), [60 * 10**9, 1], ["60s", "0.000000001s"]),
    "nothing": (pa.null(), [None, None], ["", ""]),
}


def expect(name: str, columns: dict[str, list[str]]) -> str:
    lines = [list(columns), *zip(*columns.values(), strict=True)]
    Path(name + ".txt").write_text("\n".join(",".join(line) for line in lines), encoding="utf-8")
    return name + ".parquet"


def types() -> None:
    table = pa.table({name: pa.array([a, None, b], kind) for name, (kind, (a, b), _) in TYPES.items()})
    texts = {name: [a, "", b] for name, (_, _, (a, b)) in TYPES.items()}
    pq.write_table(table, expect("types", texts))
    pq.write_table(table, expect("types-plain", texts), use_dictionary=False, store_decimal_as_integer=True)
    pq.write_table(table, expect("types-v2", texts), data_page_version="2.0", write_page_checksum=True)
    pl.DataFrame(table).write_parquet(expect("types-polars", texts))

    spark = pa.table({"t": pa.array([MOMENT, None, dt.datetime(9999, 12, 31)])})
    texts = {"t": ["1969-12-31T23:05:06.25Z", "", "9999-12-31T00:00:00Z"]}
    pq.write_table(spark, expect("int96", texts), use_deprecated_int96_timestamps=True, store_schema=False)

    nested = pa.table({"cc": [[1, 2], []], "from": [{"id": 1, "x": {"y": "a"}}, None], "to": ["p", "q"]})
    pq.write_table(
        nested, expect("nested", {"cc": ["", ""], "from.id": ["1", ""], "from.x.y": ["a", ""], "to": ["p", "q"]})
    )

    name = expect("types-duckdb", {"id": [str(KEY)], "lasts": ["86490s"], "t": ["2019-03-01T10:00:00Z"], "w": ["1.5"]})
    row = f"'{KEY}'::uuid id, interval '1 day 90 s' lasts, timestamptz '2019-03-01 11:00:00+01' t, 1.50 w"
    duckdb.sql(f"copy (select {row}) to '{name}'")


def indices() -> None:
    frame = pd.DataFrame({"u": ["a", "b", "c"], "v": pd.Categorical(["x", "y", "x"])})
    texts = {"u": ["a", "b", "c"], "v": ["x", "y", "x"]}
    frame.set_axis([5, 2, 9]).to_parquet(expect("index-of-rows", texts))
    frame.set_index("v").to_parquet(expect("index-named", {"v": texts["v"], "u": texts["u"]}))
    ranged = frame.set_axis(pd.RangeIndex(10, 5, -2, name="id"))
    ranged.to_parquet(expect("index-range", {"id": ["10", "8", "6"], **texts}))
    days = pd.date_range("2019-03-01", periods=3)
    frame.set_axis(days).to_parquet(expect("index-of-dates", {"time": [str(day) for day in days], **texts}))


def encodings() -> None:
    draw = random.Random(1)
    rows = range(3000)
    columns: dict[str, list[Any]] = {
        "small": [draw.randrange(-(2**31), 2**31) for _ in rows],
        "large": [None if 900 < i < 1500 else draw.randrange(-(2**63), 2**63) >> (i // 50) for i in rows],
        "text": [None if draw.random() < 0.1 else f"node{draw.randrange(1 + i // 3)}" for i in rows],
        "real": [i // 100 + 0.5 for i in rows],
    }
    texts = {name: ["" if value is None else str(value) for value in values] for name, values in columns.items()}
    table = pa.table(columns | {"small": pa.array(columns["small"], pa.int32())})
    pages = {"row_group_size": 1100, "data_page_size": 500, "write_batch_size": 100, "dictionary_pagesize_limit": 2000}
    for codec in ("none", "snappy", "gzip", "brotli", "zstd", "lz4"):
        version = "2.0" if codec in ("gzip", "zstd") else "1.0"
        pq.write_table(table, expect(codec, texts), compression=codec, data_page_version=version, **pages)
    for integers, text in (
        ("DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY"),
        ("BYTE_STREAM_SPLIT", "DELTA_LENGTH_BYTE_ARRAY"),
    ):
        chosen = {"small": integers, "large": integers, "text": text, "real": "BYTE_STREAM_SPLIT"}
        pq.write_table(table, expect(text, texts), use_dictionary=False, column_encoding=chosen, **pages)
    pl.DataFrame(table).write_parquet(expect("polars", texts))
    for version in ("v1", "v2"):
        duckdb.from_arrow(table).query(
            "t", f"copy t to '{expect('duckdb-' + version, texts)}' (parquet_version {version})"
        )


if __name__ == "__main__":
    types()
    indices()
    encodings()
