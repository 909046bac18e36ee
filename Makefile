# Each target does its own set-up, given Python 3.11 or later. To choose one: make PYTHON=/path/to/python
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: install play test lint bench page-check wheel-check bounds-check export-check interface

install: .venv/.dev

play: .venv/.runtime
	$(BIN)/cleansheet play $(ARGS)

test: lint
	PYTHONPATH=tests $(BIN)/python scripts/install_test_tools.py
	$(BIN)/pytest --ignore tests/app --ignore tests/export $(ARGS)

page-check: .venv/.dev
	PYTHONPATH=tests $(BIN)/python scripts/install_test_tools.py
	$(BIN)/pytest tests/app $(ARGS)

bench: .venv/.bench
	$(BIN)/python benchmarks/run.py $(ARGS)

wheel-check: .venv/.dev
	$(BIN)/python scripts/check_wheel.py

export-check: .venv/.dev
	PYTHONPATH=tests $(BIN)/python scripts/install_test_tools.py --mono
	$(BIN)/pytest tests/export $(ARGS)

bounds-check: .venv/.runtime
	NUMBA_BOUNDSCHECK=1 $(BIN)/python scripts/fuzz_steps.py

interface: .venv/.dev
	$(BIN)/python tests/interface.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "cleansheet needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python" >&2; exit 1; }
	"$(PYTHON)" -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/.runtime

.venv/.bench: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[bench]'
	@touch $@ .venv/.runtime
