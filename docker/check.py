"""Starts a server inside the image and runs a cell on it: check.py lab COMMAND..., or check.py hub."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import requests
import websocket

T = TypeVar("T")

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


def use(base: str, token: str) -> None:
    """Checks the server at base as a browser would meet it."""
    auth = {"Authorization": f"token {token}"}
    wait(lambda: requests.get(f"{base}/api/status", headers=auth).status_code == 200)
    assert requests.get(f"{base}/api/contents").status_code == 403, "the server asks for no token"
    assert '"tnkitECharts": true' in requests.get(f"{base}/lab", headers=auth).text
    (script,) = Path(os.environ["JUPYTER_PATH"]).glob("kernels/tnkit/echarts-*.js")
    assert requests.get(f"{base}/kernelspecs/tnkit/{script.name}", headers=auth).content == script.read_bytes()

    start = time.monotonic()
    kernel = requests.post(f"{base}/api/kernels", headers=auth, json={"name": "tnkit"}).json()["id"]
    channels = websocket.create_connection(f"ws{base[4:]}/api/kernels/{kernel}/channels", header=auth, timeout=300)
    header = {"msg_id": "1", "msg_type": "execute_request", "session": "1", "username": "", "version": "5.3"}
    content = {"code": CELL, "silent": False, "store_history": True}
    request = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}
    channels.send(json.dumps(request))
    while "image/png" not in (message := json.loads(channels.recv()))["content"].get("data", {}):
        assert message["msg_type"] != "error", message["content"]
    print(f"The kernel started and its first cell showed a figure in {time.monotonic() - start:.1f} s.")


def lab(command: list[str], scratch: Path) -> None:
    """Runs the command, and takes the token from what it prints."""
    log = scratch / "log"
    with log.open("w") as out, subprocess.Popen(command, stderr=out) as server:
        try:
            use("http://127.0.0.1:8888", wait(lambda: re.search(r"\?token=(\w+)\s", log.read_text()))[1])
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1] == "hub":
            hub(Path(folder))
        else:
            lab(sys.argv[2:], Path(folder))
