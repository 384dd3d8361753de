PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: serve test test-pyodide test-engines bench lint browser

serve: $(READY)
	$(BIN)/fitlab serve

test: browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Every test of core inside Pyodide. make test runs a quick part of them.
test-pyodide: $(READY)
	$(BIN)/python -m tests.pyodide.runner

# Needs firefox, geckodriver, WebKitWebDriver and xvfb-run on PATH.
test-engines: $(READY)
	xvfb-run --auto-servernum $(BIN)/pytest tests/engines/check_engines.py

bench: browser
	$(BIN)/python -m tests.benchmarks.native
	$(BIN)/python -m tests.benchmarks.in_browser
	$(BIN)/python -m tests.benchmarks.page

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m tests.typecheck

browser: $(READY)
	$(BIN)/python -m tests.site.browser

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test,lint]"
	touch $@
