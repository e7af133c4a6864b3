# Needs only Python 3.11 or later. Another one than python3: make PYTHON=python3.13 test
PYTHON ?= python3
BIN := .venv/bin
PROJECT := --editable '.[dev,saxon,shacl,zensical]'

.PHONY: site test lint install schemas pins

site: install
	$(BIN)/rankpress build
	@echo "From this checkout, that command is: $(BIN)/rankpress serve"

test: install
	$(BIN)/pytest -n 2

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 check

schemas: install
	$(BIN)/rankpress schemas

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt $(PROJECT)
	$(BIN)/python -m compileall -q builder
	touch $@

# Run this on the oldest Python that is supported, so that the pins install on all of them.
pins:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet $(PROJECT)
	echo "# The versions for development and CI. Written by: make pins" > constraints.txt
	$(BIN)/pip freeze --exclude-editable >> constraints.txt
