PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# Python compiles what it imports, which is a small part of what is installed.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := "$(BIN)/pip" install --quiet --no-compile -c constraints.txt
PYTEST := "$(BIN)/pytest" -n 2 --dist worksteal
SCRATCH ?= $(or $(TMPDIR),/tmp)/orthonet-$(shell id -u)

.PHONY: demo test test-slow lint reference wheels installed oldest

# $(call main_job,ENVIRONMENT,FOLDER): the three main commands, in that folder.
define main_job
	mkdir -p "$(2)"
	cp stimuli/example_ratings_simulated.csv "$(2)/"
	cd "$(2)" && "$(1)/bin/orthonet" train --corpus cmu_wsj
	cd "$(2)" && "$(1)/bin/orthonet" nonwords --iterations 5 --out nonwords.csv
	cd "$(2)" && "$(1)/bin/orthonet" rate-compare example_ratings_simulated.csv --out report
endef

demo: .venv/ready
	$(call main_job,$(CURDIR)/.venv,demo)

test: .venv/ready-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/ready-dev
	$(PYTEST) -m slow

lint: .venv/ready-dev node_modules/ready
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	node_modules/.bin/eslint --max-warnings 0 orthonet

reference: .venv/ready-dev
	"$(BIN)/python" docs/make_reference.py

wheels: .venv/ready-dev
	"$(BIN)/python" .ci/wheels.py

# From a wheel and then from the git URL, outside the checkout. Both have only what is committed.
installed: ENV = $(SCRATCH)/installed
installed:
	$(PYTHON) -m venv --clear "$(ENV)"
	"$(ENV)/bin/pip" install --quiet -c constraints.txt torch
	git clone --quiet . "$(ENV)/clone"
	"$(ENV)/bin/pip" wheel --quiet --no-deps --wheel-dir "$(ENV)" "$(ENV)/clone"
	"$(ENV)/bin/pip" install --quiet "$(ENV)"/orthonet-*.whl
	$(call main_job,$(ENV),$(ENV)/from-wheel)
	"$(ENV)/bin/pip" install --quiet --force-reinstall --no-deps "git+file://$(CURDIR)"
	$(call main_job,$(ENV),$(ENV)/from-git)

# Each lower bound of setup.cfg, taken exactly. That torch has several gigabytes of GPU libraries.
oldest: ENV = $(SCRATCH)/oldest
oldest:
	$(PYTHON) -m venv --clear "$(ENV)"
	sed -n '/^install_requires/,/^$$/s/>=\([^,]*\).*/==\1/p' setup.cfg > "$(ENV)/oldest.txt"
	git clone --quiet . "$(ENV)/clone"
	"$(ENV)/bin/pip" install --quiet -c "$(ENV)/oldest.txt" "$(ENV)/clone"
	$(call main_job,$(ENV),$(ENV)/work)

# torch goes first and alone, so that no other package's open range chooses its build.
.venv/ready: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) torch
	$(INSTALL) -e .
	touch $@

.venv/ready-dev: .venv/ready
	$(INSTALL) -e ".[bee,cluster,dev]"
	touch $@

node_modules/ready: package.json package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts
	touch $@
