"""Runs cells on a Jupyter kernel: kernel.py NAME.

Each line of input is a cell as a JSON string. The cell must show one picture;
what it prints is passed on. The kernel ends with the input.
"""

import json
import subprocess
import sys
from typing import Any

from jupyter_client.manager import run_kernel

if __name__ == "__main__":
    with run_kernel(kernel_name=sys.argv[1], stderr=subprocess.DEVNULL) as kernel:
        for line in sys.stdin:
            messages: list[Any] = []
            kernel.execute_interactive(json.loads(line), output_hook=messages.append, allow_stdin=False)
            contents = [message["content"] for message in messages]
            if sum("image/png" in content.get("data", {}) for content in contents) != 1:
                sys.exit(f"the cell showed no picture: {contents}")
            print("".join(content.get("text", "") for content in contents).strip(), flush=True)
