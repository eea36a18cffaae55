"""Executes one notebook for "tnkit run": run.py NOTEBOOK KERNEL RESULTS TIMEOUT HTML.

It writes executed.ipynb and, if HTML is "true", executed.html into the folder
RESULTS. If the notebook does not reach its end, it writes stopped.json instead.
"""

import json
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError


def stop(results: Path, cell: int, error: str, stderr: str = "") -> None:
    """Records why the notebook stopped at its cell-th code cell (0: before any)."""
    (results / "stopped.json").write_text(json.dumps({"cell": cell, "error": error, "stderr": stderr}))


def to_html(notebook: nbformat.NotebookNode, title: str) -> str:
    """Returns the notebook as one page."""
    from nbconvert import HTMLExporter  # slow to import, and seldom needed

    # With require.js on the page, ECharts would register as a module and stay unused.
    # By this address, too, "tnkit run" knows a page of its own (see page.go).
    exporter = HTMLExporter(require_js_url="data:text/javascript,")
    return str(exporter.from_notebook_node(notebook, {"metadata": {"name": title}})[0])


def main(path: Path, kernel: str, results: Path, timeout: int, html: bool) -> None:
    """Runs the notebook in its own folder."""
    try:
        notebook: Any = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        return stop(results, 0, f"this is not a notebook: {str(error).splitlines()[0]}")
    language = notebook.metadata.get("kernelspec", {}).get("language", "go")
    if language.lower() != "go":
        return stop(results, 0, f"this notebook is written in {language}, not Go")

    started: list[Any] = []
    client = NotebookClient(
        notebook,
        kernel_name=kernel,
        timeout=timeout or None,
        extra_arguments=["-raw_error"],  # the compiler's messages as text
        startup_timeout=120,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    try:
        client.execute()
    except CellExecutionError as error:
        stderr = "".join(output.text for output in started[-1].outputs if output.get("name") == "stderr")
        # GoNB places each of the compiler's messages: "Cell[2]: Line 3", the code around it, the message.
        reports = [entry.splitlines() for output in started[-1].outputs for entry in output.get("traceback", [])]
        placed = [f"{lines[0]}: {lines[-1]}" for lines in reports if lines and lines[0].startswith("Cell[")]
        return stop(results, len(started), "\n".join(placed) or error.evalue, stderr)
    except CellTimeoutError:
        return stop(results, len(started), f"it ran for more than {timeout} s")
    except DeadKernelError:
        return stop(results, len(started), "the kernel died")

    # Nothing that differs between machines or runs is kept.
    notebook.metadata.kernelspec = {"display_name": "Go (tnkit)", "language": "go", "name": kernel}
    notebook.metadata.language_info.pop("version", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    for cell in started:  # a progress bar leaves an empty output
        cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
    nbformat.write(notebook, results / "executed.ipynb")
    if html:
        (results / "executed.html").write_text(to_html(notebook, path.stem), encoding="utf-8")
    return None


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]), sys.argv[5] == "true")
