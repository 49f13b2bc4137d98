PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint pin

run: $(READY)
	$(BIN)/checkback dev

test: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pin: $(READY)
	$(BIN)/pip install --quiet --upgrade --upgrade-strategy eager --editable '.[test]'
	{ head -n 1 constraints.txt; $(BIN)/pip freeze --exclude-editable; } > constraints.new
	mv constraints.new constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@
