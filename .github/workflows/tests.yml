# On a push, publish.yml calls this and waits for it: a build that is recorded stays for ever.
name: Tests

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest # comes with Chromium, Go and ShellCheck
    timeout-minutes: 45
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: make lint test
      - run: .venv/bin/rankpress verify

  lowest:
    name: The lowest versions that pyproject.toml allows
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: |
          python -m pip install --no-compile uv==0.14.0
          python -m uv pip compile --resolution lowest-direct --output-file lowest.txt pyproject.toml
          python -m uv pip install --python "$(command -v python)" -r lowest.txt --editable '.[dev,saxon,shacl]'
      - run: pytest -n 2 tests/{content,scoring,ranking,record,evaluation,changelog,suites,judge,api,pipeline}
