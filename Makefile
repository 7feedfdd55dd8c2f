PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: serve test lint benchmark

serve: $(VENV)/.installed
	$(BIN)/mkdocs serve -f site_example/mkdocs.yml

test: $(VENV)/.installed tests/browser/node_modules
	$(BIN)/pytest -n auto

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet zensical
	$(BIN)/python -m benchmarks $(PARTS)

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

# Only the accessibility tests need axe-core. Without it they are skipped, and say so.
tests/browser/node_modules: tests/browser/package-lock.json
	@if command -v npm >/dev/null; then cd tests/browser && npm ci --silent; \
	else echo "npm was not found, so axe-core is not installed."; fi
