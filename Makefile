CORES ?= all
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.venv/tools/bin

PINNED := --quiet --no-deps --requirement requirements.lock --editable .
WORKFLOW_PROGRAMS := psiblast cd-hit mmseqs
TEST_PROGRAMS := bedtools bcftools bgzip chromium firefox-esr

.PHONY: help setup demo test test-system lint format lock

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /make \1	/p' Makefile | expand -t 18

setup: .venv/installed ## fill .venv with the pinned versions, and install missing programs
	@scripts/setup/programs.sh $(WORKFLOW_PROGRAMS)

demo: setup ## run the whole workflow on bundled data, writing results/report.html
	$(BIN)/snakemake --cores $(CORES) --quiet rules --config data=bundled

test: setup .venv/torch ## run the tests; TESTS passes paths and options to pytest
	@scripts/setup/programs.sh $(TEST_PROGRAMS)
	$(BIN)/pytest $(TESTS)

test-system: setup .venv/torch ## run the slow tests: installation, and the demo killed, under conda and on SLURM
	$(BIN)/pytest tests/system $(TESTS)

lint: .venv/torch ## check style, types, the order of imports and the workflow
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint
	diff config/config.yaml config/schema/defaults.yaml # new defaults go in both
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed ## format the Python and Snakemake files
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile rules

lock: ## pin the ranges in pyproject.toml again; LOCK=--upgrade takes the newest versions
	$(BIN)/python scripts/setup/pin.py $(LOCK)

$(BIN)/pip:
	@scripts/setup/venv.sh

# uv is the faster, but only pip follows a package index that is set in pip.conf.
.venv/installed: requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv: splicewise and the packages in requirements.lock"
	@$(BIN)/python -m pip install --quiet $$(grep '^uv==' requirements.lock)
	@$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode $(PINNED) \
		|| $(BIN)/python -m pip install $(PINNED)
	@touch $@

# For the tests and types of training. It is large, so the demo goes without it.
.venv/torch: envs/train.yaml .venv/installed
	@$(BIN)/python -m pip install --quiet --constraint requirements.lock $$(grep -o 'torch==.*' $<)
	@touch $@
