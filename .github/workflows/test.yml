name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # Ubuntu 24.04 denies Chromium the user namespaces that its sandbox needs. This is the first
      # remedy in Chromium's docs/security/apparmor-userns-restrictions.md, and the runner is thrown away.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo apt-get update && sudo apt-get install --yes qemu-user poppler-utils librsvg2-bin fonts-liberation
      # The real data files may not be redistributed, so this runner lacks them.
      # With CI unset, the tests that read them skip and say why.
      - run: env -u CI make test test-arm
