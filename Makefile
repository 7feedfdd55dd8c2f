PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Without npm the JavaScript checks are skipped, and say so. OKF_REQUIRE_NPM makes them fail instead.
ifneq ($(OKF_REQUIRE_NPM)$(shell command -v npm),)
NODE_MODULES := node_modules/.package-lock.json
NPM_RUN := npm run --silent
else
NPM_RUN := @echo "npm was not found, so this JavaScript check is skipped:"
endif

.PHONY: serve test lint benchmark dbt

serve: $(VENV)/.installed
	$(BIN)/mkdocs serve -f site_example/mkdocs.yml

# One more than there are cores, since many tests wait for a browser or a server.
TEST_PROCESSES ?= $(shell $(PYTHON) -c "import os; print(os.cpu_count() + 1)")

# Many tests start the command, which would compile itself each time under PYTHONDONTWRITEBYTECODE.
test: $(VENV)/.installed $(NODE_MODULES)
	$(NPM_RUN) test
	$(BIN)/python -m compileall -q mkdocs_okf producer
	$(BIN)/pytest -n $(TEST_PROCESSES) --dist worksteal

lint: $(VENV)/.installed $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM_RUN) lint

benchmark: $(VENV)/.installed
	$(BIN)/python -m benchmarks $(PARTS)

# The tests run this dbt. It has an environment of its own, since it pins much that we use.
dbt: .venv-dbt/bin/dbt

.venv-dbt/bin/dbt:
	$(PYTHON) -m venv .venv-dbt
	.venv-dbt/bin/python -m pip install --quiet --only-binary :all: 'dbt-core~=1.10.0' dbt-duckdb

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund --loglevel=error
