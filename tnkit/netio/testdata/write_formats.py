"""Saves links.csv and nodes.csv of the working folder again in other formats, as pandas, Polars and DuckDB do."""

from pathlib import Path

import duckdb
import pandas as pd
import polars as pl


def main() -> None:
    links = pd.read_csv("links.csv", parse_dates=["time"], dtype={"source": "Int64", "target": "Int64"})
    links.to_parquet("links-pandas.parquet")
    links.astype({"source": float, "target": "string", "weight": "float32"}).to_parquet("links-mixed.parquet")
    links.astype({"source": "string"}).astype({"source": "category"}).set_index("time").to_parquet(
        "links-index.parquet"
    )
    links.assign(time=links["time"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")).to_parquet("links-zoned.parquet")
    links.to_parquet("links-spark.parquet", use_deprecated_int96_timestamps=True, flavor="spark")
    pl.from_pandas(links).write_parquet("links-polars.parquet")
    pl.from_pandas(links).write_ndjson("links-polars.jsonl")
    duckdb.sql("copy (select * replace (weight::decimal(9, 3) as weight) from 'links.csv') to 'links-duckdb.parquet'")
    for orient in ("records", "columns", "split", "table"):
        links.to_json(f"links-{orient}.json", orient=orient, date_format="iso")
    links.astype({"source": float}).to_json("links-lines.jsonl.gz", orient="records", lines=True, date_format="iso")
    Path("links-utf16.json").write_text(links.to_json(orient="records", date_format="iso"), encoding="utf-16")
    links.to_excel("links-plain.xlsx", index=False)
    with pd.ExcelWriter("links-titled.xlsx") as book:
        pd.DataFrame({"About": ["Made up", "for a test"]}).to_excel(book, sheet_name="notes", index=False)
        links.to_excel(book, sheet_name="data", startrow=3, startcol=1)
        book.sheets["data"]["A1"] = "Shipments, spring 2019"

    spells = pd.DataFrame({"time": pd.to_datetime(["2019-03-01 12:00"] * 2), "source": ["a", "b"], "target": "c"})
    spells["duration"] = pd.to_timedelta(["12h 0.5s", "0s"])
    spells.to_parquet("spells-pandas.parquet")
    with pd.ExcelWriter("spells-elapsed.xlsx") as book:
        spells.to_excel(book, sheet_name="data", index=False)
        for cell in book.sheets["data"]["D"]:
            cell.number_format = "[h]:mm:ss"

    nodes = pd.read_csv("nodes.csv")
    nodes.set_index("id").to_parquet("nodes-index.parquet")
    nodes.to_json("nodes-records.json", orient="records")
    nodes.to_excel("nodes-plain.xlsx", index=False)
    with pd.ExcelWriter("both.xlsx") as book:
        links.to_excel(book, sheet_name="links", index=False)
        nodes.to_excel(book, sheet_name="farms", index=False)


if __name__ == "__main__":
    main()
