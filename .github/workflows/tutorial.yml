# Most users work on macOS or Windows. A failure here does not hold back a build of the example.
name: Tutorial

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tutorial:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - run: python scripts/follow_tutorial.py
