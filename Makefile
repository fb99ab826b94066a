PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/uv pip install --quiet --python $(VENV) --constraint constraints.txt

.PHONY: demo test lint constraints

## Build the seven-condition study and serve it. Options go in ARGS, as in ARGS="--port 8001".
demo: $(VENV)/.product
	$(BIN)/versejury demo $(ARGS)

## Run the tests: on SQLite, or on PostgreSQL if DATABASE_URL names one.
test: $(VENV)/.development
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

## Pin the newest versions that pyproject.toml allows.
constraints: $(VENV)/.uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--upgrade --quiet --no-header --no-annotate --output-file constraints.txt

$(VENV)/.uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "uv>=0.14,<0.15"
	touch $@

# Compiled now, the libraries need not be compiled by the first command that uses them.
$(VENV)/.product: $(VENV)/.uv pyproject.toml constraints.txt
	$(INSTALL) --compile-bytecode --editable .
	touch $@

$(VENV)/.development: $(VENV)/.uv pyproject.toml constraints.txt
	$(INSTALL) --compile-bytecode --editable ".[postgres,test,lint,benchmarks]"
	touch $@
