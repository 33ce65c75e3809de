PYTHON ?= python3
BIN := .venv/bin
PACKAGES := app audit core firewall judge memory policies proxy
# A strict editable install is a tree of links, one a file. A folder's time changes when a file is added to it.
FOLDERS := $(shell find $(PACKAGES) -type d -not -name __pycache__)
INSTALL := $(BIN)/pip install --quiet --quiet --constraint constraints.txt --config-settings editable_mode=strict

.PHONY: install demo test lint format train bench clean

install: .venv/.dev

demo: .venv/.run
	$(BIN)/keepword demo

test: install
	$(BIN)/keepword models
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p keepword
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .

train: install
	$(BIN)/python -m training $(ARGS)

bench: install build/litellm/bin/litellm
	$(BIN)/python -m benchmarks.gateway --litellm build/litellm/bin/litellm $(ARGS)

build/litellm/bin/litellm:
	$(PYTHON) -m venv build/litellm
	build/litellm/bin/pip install --quiet 'litellm[proxy]==1.108.22'

clean:
	rm -rf .venv build *.egg-info

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Keepword needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip

.venv/.run: pyproject.toml constraints.txt $(FOLDERS) | $(BIN)/python
	@echo "Installing into .venv. The first time takes a few minutes."
	@$(INSTALL) --editable '.[export]'
	@touch $@

.venv/.dev: pyproject.toml constraints.txt $(FOLDERS) | $(BIN)/python
	@echo "Installing into .venv. The first time takes a few minutes."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.run
