"""Tries the image from inside, and fails if its processes together pass MEM_LIMIT.

check.py lab N COMMAND...   starts the server COMMAND and uses N notebooks at once
check.py hub                does so under a JupyterHub, with one notebook
check.py run COMMAND...     only runs the command
"""

import contextlib
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import requests
import websocket

T = TypeVar("T")
Content = dict[str, Any]

CELL = """%%
network := tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{}))
display.Show(tnkit.Must(tnkit.POD(network, tnkit.PODOptions{})).Orbit())"""


def wait(attempt: Callable[[], T | None]) -> T:
    """Returns the first true result of attempt."""
    for _ in range(600):
        try:
            if result := attempt():
                return result
        except requests.ConnectionError:
            pass
        time.sleep(0.5)
    raise TimeoutError("the server did not start")


class Kernel:
    """A new kernel on a server."""

    def __init__(self, base: str, auth: dict[str, str]) -> None:
        kernel = requests.post(f"{base}/api/kernels", headers=auth, json={"name": "tnkit"}).json()["id"]
        self.socket = websocket.create_connection(f"ws{base[4:]}/api/kernels/{kernel}/channels", header=auth)
        self.socket.settimeout(300)

    def ask(self, kind: str, content: Content, until: Callable[[Content], bool]) -> Content:
        """Sends a request, and returns the content of the first answer that satisfies until."""
        header = {"msg_id": secrets.token_hex(), "msg_type": kind, "session": "1", "username": "", "version": "5.3"}
        request = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(request))
        while not until((message := json.loads(self.socket.recv()))["content"]):
            assert message["msg_type"] != "error", message["content"]
        return dict(message["content"])

    def run_cell(self) -> None:
        """Runs a cell until it shows its figure."""
        request = {"code": CELL, "silent": False, "store_history": True}
        self.ask("execute_request", request, lambda content: "image/png" in content.get("data", {}))

    def completes(self) -> bool:
        """Reports whether a name is completed, which needs gopls."""
        code = "%%\ntnkit.Mu"
        answer = self.ask("complete_request", {"code": code, "cursor_pos": len(code)}, lambda c: "matches" in c)
        return "Must" in answer["matches"]


def use(base: str, token: str, notebooks: int = 1) -> None:
    """Checks the server at base as a browser would meet it, with some notebooks open at once."""
    auth = {"Authorization": f"token {token}"}
    wait(lambda: requests.get(f"{base}/api/status", headers=auth).status_code == 200)
    assert requests.get(f"{base}/api/contents").status_code == 403, "the server asks for no token"
    assert '"tnkitECharts": true' in requests.get(f"{base}/lab", headers=auth).text
    (script,) = Path(os.environ["JUPYTER_PATH"]).glob("kernels/tnkit/echarts-*.js")
    assert requests.get(f"{base}/kernelspecs/tnkit/{script.name}", headers=auth).content == script.read_bytes()

    start = time.monotonic()
    kernels = [Kernel(base, auth)]
    kernels[0].run_cell()
    print(f"The kernel started and its first cell showed a figure in {time.monotonic() - start:.1f} s.")
    kernels += [Kernel(base, auth) for _ in range(notebooks - 1)]
    for kernel in kernels:
        kernel.run_cell()
        wait(kernel.completes)


def lab(notebooks: int, command: list[str], scratch: Path) -> None:
    """Runs the command, and takes the token from what it prints."""
    log = scratch / "log"
    with log.open("w") as out, subprocess.Popen(command, stderr=out) as server:
        try:
            token = wait(lambda: re.search(r"\?token=(\w+)\s", log.read_text()))[1]
            use("http://127.0.0.1:8888", token, notebooks)
        finally:
            server.terminate()


def hub(scratch: Path) -> None:
    """Runs a hub that spawns the image's single-user server, and reaches that server without a proxy."""
    token = secrets.token_hex()
    (scratch / "jupyterhub_config.py").write_text(f"""
from jupyterhub.proxy import Proxy
class NoProxy(Proxy):
    should_start = False
    async def add_route(self, *args): pass
    async def delete_route(self, *args): pass
    async def get_all_routes(self): return {{}}
c.JupyterHub.proxy_class = NoProxy
c.JupyterHub.authenticator_class = "null"
c.Authenticator.allowed_users = {{"visitor"}}
c.JupyterHub.api_tokens = {{"{token}": "visitor"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{Path.home()}"
c.Spawner.env_keep = {list(os.environ)}
c.Spawner.port = 8888
c.Spawner.http_timeout = 300
""")
    auth = {"Authorization": f"token {token}"}
    with subprocess.Popen(["jupyterhub", "--log-level=WARN"], cwd=scratch) as server:
        try:
            wait(lambda: requests.post("http://127.0.0.1:8081/hub/api/users/visitor/server", headers=auth).ok)
            use("http://127.0.0.1:8888/user/visitor", token)
        finally:
            server.terminate()


def memory_in_use() -> int:
    """Returns the bytes that the processes of this user hold, counting shared pages once."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # it has ended
            if process.stat().st_uid == os.getuid():
                share = re.search(r"^Pss:\s+(\d+) kB", (process / "smaps_rollup").read_text(), re.MULTILINE)
                total += int(share[1]) * 1024 if share else 0
    return total


def watch_memory(samples: list[int]) -> None:
    """Adds to the samples for ever."""
    while True:
        samples.append(memory_in_use())
        time.sleep(0.25)


if __name__ == "__main__":
    memory: list[int] = []
    threading.Thread(target=watch_memory, args=[memory], daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1] == "hub":
            hub(Path(folder))
        elif sys.argv[1] == "lab":
            lab(int(sys.argv[2]), sys.argv[3:], Path(folder))
        else:
            subprocess.run(sys.argv[2:], check=True)
    print(f"Its processes held at most {max(memory) / 1e6:.0f} MB.")
    assert 0 < max(memory) < int(os.environ["MEM_LIMIT"]), "that is more than the limit"
