EDITION ?= offline
NEEDED := $(shell cat .python-version)
PYTHON ?= $(if $(shell command -v python$(NEEDED)),python$(NEEDED),python3)
# Prints the version, or one line on why it will not do.
VERSION := import sys; v = "%d.%d" % sys.version_info[:2]; \
	print(v) if v == "$(NEEDED)" else \
	sys.exit("radiobook needs Python $(NEEDED), not %s. Install it, or name it: make PYTHON=PATH" % v)
BIN := .venv/bin
# Tests take every core already, and more threads would only wait for each other.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: book test test-book lint bench pairs findings

book: .venv/installed
	$(BIN)/radiobook build --edition $(EDITION)

test: .venv/installed-dev
	$(PYTEST)

# The slow tests. They read the site in _build, and need Chromium on PATH.
test-book: .venv/installed-dev book
	$(PYTEST) -m book

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy lib
	$(BIN)/lint-imports

# The R peers are listed on the book's performance page.
bench: .venv/installed-dev .venv/installed-bench
	$(BIN)/python -m benchmarks $(JOBS)

# Write each .ipynb from its .py.
pairs: .venv/installed
	$(BIN)/python -m tools.pairs

# Refresh the real-data results that the findings chapter and the front page show.
findings: .venv/installed
	$(BIN)/radiobook build --edition public
	$(BIN)/python -m tools.refresh_findings _build/claims.csv

# An environment that was made with another version is replaced.
ifneq ($(shell $(BIN)/python -c '$(VERSION)' 2>/dev/null || true),$(NEEDED))
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) -c '$(VERSION)' >/dev/null
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(INSTALL) -e .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(INSTALL) -e ".[$*]"
	touch $@ .venv/installed
