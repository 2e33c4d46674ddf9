PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: judge test lint format picture

judge: $(READY)
	@$(BIN)/python -m judge check

test: $(READY)
	$(BIN)/python -m pytest -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

picture: $(READY)
	$(BIN)/python docs/picture.py

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "judge needs Python 3.11 or later; run: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
	@touch $@

.PHONY: bench
bench: $(READY) .venv/peer/bin/oj
	$(BIN)/python benchmarks/bench.py .venv/peer/bin/oj

.venv/peer/bin/oj: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv/peer
	.venv/peer/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

.PHONY: verify-export
verify-export: $(READY) .venv/problemtools/bin/verifyproblem
	$(BIN)/python scripts/verify_export.py .venv/problemtools/bin/verifyproblem $(PROBLEMS)

.venv/problemtools/bin/verifyproblem: scripts/verify-export.txt
	$(PYTHON) -m venv .venv/problemtools
	.venv/problemtools/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
