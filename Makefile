# Needs only Python 3.11+ and make. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Each worker starts a Label Studio of its own, so more than four gain little.
PARALLEL := -n auto --maxprocesses 4 --dist worksteal
# Tests start qa-audit many times, and it would be compiled again each time.
unexport PYTHONDONTWRITEBYTECODE
# The workers already use every core.
test test-quick test-lowest: export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test test-quick test-lowest test-models lint lock example reference

demo: $(READY)
	$(BIN)/qa-audit demo $(ARGS)

test: $(READY)
	$(BIN)/pytest $(PARALLEL) -m "not models" $(ARGS)

# The tests that need no server.
test-quick: $(READY)
	$(BIN)/pytest $(PARALLEL) -m "not server and not models" $(ARGS)

# The same, with the oldest version of each library that pyproject.toml allows.
LOWEST := .venv-lowest
test-lowest: $(READY)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -e . --group test
	$(LOWEST)/bin/pytest $(PARALLEL) -m "not server and not models" $(ARGS)

# The tests that run real small models. They have an environment of their own, with torch.
MODELS := .venv-models
TORCH := torch==2.13.0+cpu
test-models: $(MODELS)/.ready
	$(MODELS)/bin/pytest -m models tests/probes tests/steps/test_examples.py $(ARGS)

$(MODELS)/.ready: $(READY)
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(MODELS)
	$(MODELS)/bin/pip install --quiet --no-deps '$(TORCH)' || \
		$(MODELS)/bin/pip install --quiet --no-deps --index-url https://download.pytorch.org/whl/cpu $(subst +cpu,,$(TORCH))
	$(BIN)/uv pip install --quiet --python $(MODELS) -r requirements.lock -e '.[models]' --group test-models
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Pins every dependency, ours and the local server's. ARGS=--upgrade moves the pins.
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock: $(READY)
	$(COMPILE) $(ARGS) pyproject.toml --group dev -o requirements.lock
	$(COMPILE) $(ARGS) qa_audit/labelstudio/local/server-requirements.in \
		-o qa_audit/labelstudio/local/server-requirements.txt

# Rewrites the reference of commands and flags from `--help`.
reference: $(READY)
	$(BIN)/python tests/manual/reference.py

# Rewrites the worked example at the top of the repository from a run of the demo.
EXAMPLE := qa-audit.toml guidelines samples projects analysis
example: $(READY)
	rm -rf qa-audit-demo-example
	$(BIN)/qa-audit demo qa-audit-demo-example
	rm -rf $(EXAMPLE)
	cd qa-audit-demo-example && mv $(EXAMPLE) ..
	rm -rf qa-audit-demo-example

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11+ is needed: run make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $$(grep '^uv==' requirements.lock)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@
