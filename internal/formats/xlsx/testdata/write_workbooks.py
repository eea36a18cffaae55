"""Writes workbooks into the working folder, as openpyxl and pandas save them."""

import datetime as dt
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904


def book(**sheets: list[list[Any]]) -> Any:  # noqa: ANN401 - openpyxl has no types
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def main() -> None:
    cells: list[list[Any]] = [
        ["Shipments"],
        [],
        [dt.date(2019, 3, 1), dt.datetime(2019, 3, 1, 23, 59, 59), dt.time(8, 30), dt.timedelta(hours=26)],
        [1001, 0.1, " Zoë & co", True],
    ]
    book(data=cells).save("cells.xlsx")
    mac = book(data=cells)
    mac.epoch = CALENDAR_MAC_1904
    mac.save("cells-1904.xlsx")

    links: list[list[Any]] = [["t", "u", "v"], [1, "a", "b"], [2, "b", "c"]]
    notes: list[list[Any]] = [["Made by", "us"], ["Year", 2019]]
    one = book(notes=notes, empty=[], links=links, old=links)
    one["old"].sheet_state = "hidden"
    one.save("one-table.xlsx")
    book(March=links, April=links[:2], notes=notes).save("two-tables.xlsx")
    book(data=[["u", "w", "x"], ["a", 1, "=B2*2"], ["b", 2, "=B3*2"], ["Total", "=SUM(B2:B3)"]]).save("formulas.xlsx")

    frame = pd.DataFrame({"t": [1, 1, 2], "u": ["a", "b", "c"], "v": ["x", "y", "z"]})
    frame.set_index(["t", "u"]).to_excel("merged.xlsx", engine="openpyxl")


if __name__ == "__main__":
    main()
