PYTHON ?= python3
DEV := build/dev/bin

.PHONY: demo test build lint bench clean

# Installs gi as a user would, and runs the README's three commands.
demo:
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet .
	.venv/bin/gi learn --algo 0rev samples/optional.txt > grammar.yaml
	.venv/bin/gi accept grammar.yaml "abbc"
	.venv/bin/gi draw grammar.yaml -o out.svg

# The whole suite compiled, then its quick part on a copy of the source that has no compiled files.
test: lint build
	GI_EXPECT=compiled $(DEV)/pytest -q -n auto --dist worksteal
	rm -rf build/interpreted && mkdir -p build/interpreted
	tar -c --exclude='*.so' gi_cli tests samples benchmarks docs README.md pyproject.toml | tar -x -C build/interpreted
	cd build/interpreted && GI_EXPECT=interpreted ../../$(DEV)/pytest -q -n auto -m quick

lint: $(DEV)/.installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

# Compiles gi_cli/core in place. Run it after each edit there.
build: $(DEV)/.installed
	$(DEV)/python setup.py --quiet build_ext --inplace
	find gi_cli/core -name '*.so' -exec touch {} +

# make bench ARGS='regular --data FOLDER --flexfringe PATH'
bench: build
	CC=false $(DEV)/pip install --quiet --editable '.[bench]'
	$(DEV)/python -m benchmarks $(ARGS)

# CC=false skips pip's own compilation, since `build` does it incrementally.
$(DEV)/.installed: pyproject.toml
	$(PYTHON) -m venv build/dev
	CC=false $(DEV)/pip install --quiet --editable '.[dev]'
	touch $@

clean:
	rm -rf build .venv *.egg-info grammar.yaml out.svg
	find gi_cli -name '*.so' -delete
