name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  FITSCOPE_SUDO: "yes"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: python scripts/run.py lint
      - run: python scripts/run.py test -q

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A bundle needs a system at least as new as the one that built it, so Linux's is built on an old one.
        system: [ubuntu-22.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python scripts/run.py bundle
      - uses: actions/upload-artifact@v6
        with:
          name: Fitscope-${{ matrix.system }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
