# Each target does its own set-up, from only Python, make and git.
# ARGS goes to the command: make verify ARGS="3.2 --seed 7", make test ARGS="-k audit".

PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify report test lint bench setup environment

# Check every result in Lean, Hypothesis and z3. This installs and builds Lean as it needs to.
verify: environment
	@$(BIN)/pybellman verify $(ARGS)

# Verify the course, and write it as a static site in site/.
report: environment
	@$(BIN)/pybellman report site $(ARGS)

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Reproduce docs/benchmarks.md. Run it on a quiet machine; it installs the peers into .venv.
BENCHMARKS ?= z3_encodings search_peers check_command solvers exact_solving solver_costs \
	certificates lean_grading peer_solvers commands class_grading
bench: setup
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/pybellman verify --mutants | tail -n 1
	set -e; for name in $(BENCHMARKS); do echo "## $$name"; $(BIN)/python benchmarks/$$name.py; done

# Install the Python packages and Lean, and build the library.
setup: environment
	@$(BIN)/pybellman setup

environment:
	@$(PYTHON) scripts/environment.py
