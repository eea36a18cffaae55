"""Starts JupyterLab for "tnkit lab", with the options of the command line.

The server has a token even where the user's configuration turns tokens off. It
is made here because other users of the machine can read a command line.
"""

import os
import secrets
import sys

from jupyterlab.labapp import LabApp

if __name__ == "__main__":
    token = os.environ.pop("JUPYTER_TOKEN", "") or secrets.token_hex(24)
    server = LabApp.initialize_server(argv=[f"--IdentityProvider.token={token}", *sys.argv[1:]])
    server.identity_provider.token_generated = True  # so that the printed address holds it
    server.start()
