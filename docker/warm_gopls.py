"""Asks the kernel for a completion, so that gopls reads the library and fills its cache.

That first reading takes 800 MB, which Binder cannot spare beside a running cell.
"""

import os
import time
from pathlib import Path

from jupyter_client.manager import run_kernel

CODE = "%%\ntnkit.Mu"
ATTEMPTS = 100

if __name__ == "__main__":
    with run_kernel(kernel_name="tnkit") as kernel:
        entries = 0
        for _ in range(ATTEMPTS):
            matches = kernel.complete(CODE, reply=True, timeout=300)["content"]["matches"]
            time.sleep(3)  # gopls writes its cache after it has answered
            before, entries = entries, sum(1 for _ in Path(os.environ["GOPLSCACHE"]).rglob("*"))
            if "Must" in matches and entries == before:
                break
        else:
            raise TimeoutError("gopls did not read the library")
