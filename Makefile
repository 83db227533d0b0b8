PYTHON ?= python3
SEED ?= 1
BIN := .venv/bin

.PHONY: paper test bench tools

paper: .venv/installed
	$(BIN)/mlrd-author build --seed $(SEED)

test: .venv/installed-for-tests tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q -n auto

bench: .venv/installed tools
	$(BIN)/python benchmarks/commands.py

tools:
	@sh scripts/install-tools.sh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mlrd-author needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	@touch $@ .venv/installed
