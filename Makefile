PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
RLGRADE := $(BIN)/rlgrade
SUBMISSION ?= assignments
OUT ?= out

# The value goes to the shell through the environment, so any file name is safe.
export SUBMISSION CLASS SOLUTIONS OUT ASSIGNMENT SEED
CHOICES = $(if $(ASSIGNMENT),--assignment "$$ASSIGNMENT") $(if $(SEED),--seed "$$SEED") $(ARGS)

.PHONY: help grade check plot demo release check-solutions stubs figures test lint test-long test-envs \
	test-wine test-colab test-gvisor test-oldest mutate fresh-bugs calibrate bench

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' Makefile

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[$*]'
	@touch $@

grade: $(VENV)/.installed ## Grade assignments/, SUBMISSION=path or CLASS=download.zip (ASSIGNMENT=id SEED=n ARGS=...)
	@$(RLGRADE) $(if $(CLASS),class "$$CLASS" --out "$$OUT/class",grade "$$SUBMISSION") $(CHOICES)

check: $(VENV)/.installed ## Run the public tests on assignments/ (ASSIGNMENT=id ARGS=--watch)
	@$(RLGRADE) check $(if $(ASSIGNMENT),"$$ASSIGNMENT") $(ARGS)

plot: $(VENV)/.installed ## Draw the experiments of ASSIGNMENT=id into plots/
	@$(RLGRADE) plot "$$ASSIGNMENT" "$$SUBMISSION" $(ARGS)

demo: $(VENV)/.installed ## Grade a small synthetic class, and say where its pages are
	@$(BIN)/python examples/demo.py "$$OUT/demo"

release: $(VENV)/.installed-otter ## Write the student handout and the Gradescope bundles to out/release
	@$(RLGRADE) release --out "$$OUT/release" $(ARGS)

check-solutions: $(VENV)/.installed ## Check the course itself, or your own SOLUTIONS=path
	@$(RLGRADE) check-solutions $(if $(SOLUTIONS),"$$SOLUTIONS") $(CHOICES)

stubs: $(VENV)/.installed ## Make the stubs and the handouts' points again from solutions/ and course.toml
	@$(RLGRADE) stubs $(ARGS)

figures: $(VENV)/.installed-envs ## Draw the handouts' figures again from solutions/
	for folder in assignments/*/; do $(RLGRADE) plot "$$(basename "$$folder")" solutions --out "$$folder/figures" || exit; done

test: $(VENV)/.installed-dev ## Run the project's tests
	$(BIN)/pytest --numprocesses auto --dist worksteal --quiet $(ARGS)

lint: $(VENV)/.installed-dev ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for file in assignments/*/experiments.py; do $(BIN)/mypy "$$file" || exit; done

test-long: $(VENV)/.installed-dev $(VENV)/.installed-long ## Run the tests that take minutes
	$(BIN)/pytest -m long $(ARGS)

test-envs: $(VENV)/.installed-dev $(VENV)/.installed-envs ## Test the Box2D, MuJoCo and Atari experiments
	$(BIN)/pytest -m envs $(ARGS)

test-wine: $(VENV)/.installed-dev ## Test a student's whole path on Windows, under Wine (Debian, as root, with micromamba)
	command -v wine || apt-get install --yes --no-install-recommends wine wine64
	$(BIN)/pytest -m machines tests/machines/test_wine.py $(ARGS)

test-colab: $(VENV)/.installed-dev ## Test a notebook on Colab's Python and packages (with micromamba)
	$(BIN)/pytest -m machines tests/machines/test_colab.py $(ARGS)

test-gvisor: $(VENV)/.installed-dev ## Test a bundle under gVisor (Debian, as root)
	command -v runsc || apt-get install --yes --no-install-recommends runsc
	dpkg --status python3-venv >/dev/null || apt-get install --yes --no-install-recommends python3-venv
	$(BIN)/pytest -m machines tests/machines/test_gvisor.py $(ARGS)

test-oldest: $(VENV)/.installed-dev ## Test the oldest versions that pyproject.toml allows
	$(BIN)/pytest -m machines tests/machines/test_oldest.py $(ARGS)

mutate: $(VENV)/.installed-mutate ## Grade every mechanical mutant and fresh bug at 20 seeds
	$(BIN)/python benchmarks/seeds.py $(ARGS)

fresh-bugs: $(VENV)/.installed ## Grade the bugs that were written without sight of the checks
	$(BIN)/python benchmarks/fresh_bugs.py benchmarks/fresh_bugs/*/*.toml $(ARGS)

calibrate: $(VENV)/.installed ## Run correct solutions over many seeds, and report the margins
	$(BIN)/python benchmarks/calibrate.py $(ARGS)

bench: $(VENV)/.installed-otter ## Time rlgrade beside Otter
	$(BIN)/python benchmarks/speed $(ARGS)
