PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: serve test lint browser

serve: $(READY)
	$(BIN)/fitlab serve

test: browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile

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
