# docker compose -f docker/compose.yaml up --build
#
# Open the address with the token that it prints. Only what is saved in the
# folder "work" outlives the container.
name: tnkit
services:
  lab:
    build:
      context: ..
      args:
        NB_UID: ${NB_UID:-1000}
    ports:
      - 127.0.0.1:8888:8888
    volumes:
      - type: bind
        source: ${TNKIT_WORK:-./work}
        target: /home/jovyan/work
