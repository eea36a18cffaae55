#!/bin/sh
# The Dockerfile's main step, run in the repository as the image's user.
set -eu
export PIP_NO_CACHE_DIR=1

go build -buildvcs=false -o /opt/tnkit/bin/tnkit ./cmd/tnkit

# Outside the repository, the kernel gets the command's own copy of the library.
cd /
JUPYTER_DATA_DIR="$JUPYTER_PATH" tnkit install --jupyter
ln -s "$TNKIT_HOME"/tnkit-jupyter-*/env /opt/tnkit/jupyter
# A hub starts jupyterhub-singleuser, and repo2docker starts "jupyter notebook".
pip install --quiet jupyterhub==6.1.1 notebook==7.6.6

# Binder mounts a folder of its own over /etc/jupyter, so the settings lie in JupyterLab's environment.
mkdir -p /opt/tnkit/jupyter/etc/jupyter
cp -R "$HOME/internal/lab/labconfig" /opt/tnkit/jupyter/etc/jupyter/

# Keep in the build cache only what cells use. The trial cell of "doctor" fills
# it again, and fails the build if anything is missing. Go and gopls drop entries
# after five days without use, and an image must stay warm for longer.
go clean -cache
JUPYTER_DATA_DIR="$JUPYTER_PATH" tnkit doctor
python3 "$HOME/docker/warm_gopls.py"
find "$GOCACHE" "$GOPLSCACHE" -type f -exec touch --date=2100-01-01 {} +
