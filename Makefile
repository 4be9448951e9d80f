PYTHON ?= python3
BIN := .venv/bin
EDITABLE := --disable-pip-version-check --config-settings editable_mode=compat -e
TYPES := $(shell find plansearch domains -name '*.pxd')
SOURCES := $(shell find plansearch domains -type f ! -name '*.so' ! -name '*.pyc')
# The tests that lean on a library the most.
LIBRARY_TESTS := test_arguments or test_both_modes or test_cluster or test_fairness or test_graph \
	or test_pictures or test_rasters or test_report or test_solve or test_text or test_unified_planning

.PHONY: demo test build lint test-checked test-minimum demo-interpreted test-install clean

demo: build
	$(BIN)/plansearch solve racetrack examples/tracks/bend.json --draw demo.png

test: build
	$(BIN)/python -m pytest -q -n auto

build: build/compiled

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The next two work on a copy of the source, so that the fast build stays in place.
test-checked: build/wheel/built
	$(call copy-source,build/checked-tree)
	$(BIN)/python -m zipfile -e build/wheel/*.whl build/checked-tree
	cd build/checked-tree && ../../$(BIN)/python -m pytest -q -n auto -m "not slow"

demo-interpreted: .venv/installed
	$(call copy-source,build/interpreted-tree)
	cd build/interpreted-tree && ../../$(BIN)/python -m plansearch --version | grep interpreted
	cd build/interpreted-tree && ../../$(BIN)/python -m plansearch solve racetrack examples/tracks/bend.json --draw demo.png

test-install: build/wheel/built
	PYTHON=$(PYTHON) .ci/install-and-solve build/wheel/*.whl

# The oldest libraries that pyproject.toml allows: each `name>=version` there is pinned.
test-minimum: build
	grep -oE '"[a-z][^" ]*>=[0-9.]+"' pyproject.toml | sed -E 's/"|\[.*\]//g; s/>=/==/' > build/minimum.txt
	test -d build/minimum || $(PYTHON) -m venv build/minimum
	PLANSEARCH_BUILD=interpreted build/minimum/bin/python -m pip install -q --no-compile -c build/minimum.txt \
		$(EDITABLE) '.[test,cluster,jit,unified-planning]'
	build/minimum/bin/python -m pytest -q -n auto -k "$(LIBRARY_TESTS)"

clean:
	rm -rf build dist demo.png
	find plansearch domains -name '*.so' -delete

define copy-source
	rm -rf $(1)
	mkdir -p $(1)
	tar -c --exclude '*.so' --exclude __pycache__ plansearch domains tests examples benchmarks docs \
		README.md CHANGELOG.md LICENSE pyproject.toml setup.py | tar -x -C $(1)
endef

# mypy and import-linter do not follow setup.py's mapping of domains/, so they get a link.
plansearch/domains:
	ln -s ../domains $@

.venv/installed: pyproject.toml | plansearch/domains
	test -d .venv || $(PYTHON) -m venv .venv
	PLANSEARCH_BUILD=interpreted $(BIN)/python -m pip install -q $(EDITABLE) '.[test]'
	touch $@

.venv/dev: .venv/installed
	PLANSEARCH_BUILD=interpreted $(BIN)/python -m pip install -q $(EDITABLE) '.[dev]'
	touch $@

# A compiled module hides its source, so one whose .pxd file is gone must go too.
build/compiled: setup.py $(TYPES) $(TYPES:.pxd=.py) | .venv/installed
	@for module in $$(find plansearch domains -name '*.so' ! -name '_runtime.*'); do \
		test -f "$${module%%.*}.pxd" || rm "$$module"; done
	$(BIN)/python setup.py -q build_ext --inplace
	$(BIN)/python -m compileall -q plansearch domains
	touch $@

# Compiling takes minutes, so one wheel serves to test both the source distribution and the bounds.
build/wheel/built: setup.py MANIFEST.in $(SOURCES) .venv/dev
	rm -rf build/wheel
	PLANSEARCH_BUILD=interpreted $(BIN)/python -m build -qq --sdist --outdir build/wheel
	PLANSEARCH_BUILD=checked $(BIN)/python -m pip wheel -q --disable-pip-version-check --no-deps \
		--wheel-dir build/wheel build/wheel/*.tar.gz
	touch $@
