# JupyterLab with the Go (tnkit) kernel and the tutorials, for Docker, Binder and
# JupyterHub. Nothing in it needs the network. See docs/deployment.md.
ARG BASE=golang:1.26.8-bookworm
FROM ${BASE}

RUN apt-get update \
 && apt-get install --yes --no-install-recommends python3-venv tini \
 && rm -rf /var/lib/apt/lists/*

# Binder chooses these two.
ARG NB_USER=jovyan
ARG NB_UID=1000

# The set-up lies outside the home folder, over which a hub mounts the user's own.
ENV USER=${NB_USER} \
    HOME=/home/${NB_USER} \
    SHELL=/bin/bash \
    TNKIT_HOME=/opt/tnkit/setup \
    JUPYTER_PATH=/opt/tnkit/share \
    GOPATH=/opt/tnkit/go \
    GOCACHE=/opt/tnkit/go-build \
    GOPLSCACHE=/opt/tnkit/gopls \
    CGO_ENABLED=0 \
    PATH=/opt/tnkit/bin:/opt/tnkit/jupyter/bin:${PATH}

# JupyterLab's terminal is a login shell, whose /etc/profile starts the PATH afresh.
RUN echo "export PATH=\"${PATH}\"" > /etc/profile.d/tnkit.sh \
 && useradd --create-home --uid "${NB_UID}" --shell /bin/bash "${NB_USER}" \
 && install --directory --owner "${NB_USER}" /opt/tnkit "${HOME}/work"
COPY --chown=${NB_UID} . ${HOME}

USER ${NB_UID}
WORKDIR ${HOME}
RUN sh docker/set-up.sh

EXPOSE 8888
ENTRYPOINT ["tini", "-s", "-g", "--"]
CMD ["jupyter", "lab", "--ip=0.0.0.0", "--port=8888", "--no-browser", "--LabApp.default_url=/lab/tree/notebooks"]
