# Every target installs what it needs into .cache/ first. CMake does the building.

ENV := $(CURDIR)/.cache/env
BENCH_ENV := $(CURDIR)/.cache/bench-env
ADBC_ENV := $(CURDIR)/.cache/adbc-env
SPARK_ENV := $(CURDIR)/.cache/spark-env
PACKAGE_ENV := $(CURDIR)/.cache/package-env
DIST := dist
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
JOBS ?= $(shell nproc)
CXX_FILES = $(shell find include src tests examples -name '*.cc' -o -name '*.h')
CONCURRENT_TESTS = 'tests/test_units.py::test_unit_tests_pass[singer]' \
  $(addprefix tests/e2e/,test_large_input.py test_state.py test_batching.py test_batch_messages.py \
    put/test_parts.py put/test_records.py put/test_sources.py \
    run/test_formats.py run/test_sql.py run/test_sinks.py run/test_postgres_exactly_once.py)

export PATH := $(ENV)/bin:$(PATH)
export CCACHE_BASEDIR := $(CURDIR)

.PHONY: build demo test test-faults test-spark test-package test-load test-asan test-tsan fuzz
.PHONY: lint format bench package clean

build: build/build.ninja
	$(ENV)/bin/cmake --build --preset release -j $(JOBS) --target sakia target-s3 libsakia

demo: build
	$(ENV)/bin/python examples/demo.py
	$(ENV)/bin/python examples/demo_load.py

test: build/build.ninja
	$(ENV)/bin/cmake --build --preset release -j $(JOBS)
	$(ENV)/bin/pytest -n $(JOBS) $(ARGS)

test-faults: build
	$(ENV)/bin/pytest -n $$(($(JOBS) + 1)) --dist load tests/faults --all-faults $(ARGS)

test-spark: build $(SPARK_ENV)/.ready
	$(ENV)/bin/pytest tests/spark/launcher_checks.py $(ARGS)

test-load: build
	$(ENV)/bin/pytest -m load -s $(ARGS)

# The examples need the installed library, and the limits are on memory that a sanitizer multiplies.
test-asan: TESTS = --ignore tests/e2e/test_examples.py -m 'not load and not capped'
test-tsan: TESTS = $(CONCURRENT_TESTS)
test-asan test-tsan: test-%: build/%/build.ninja
	$(ENV)/bin/cmake --build --preset $* -j $(JOBS)
	SAKIA_SANITIZER=$* $(ENV)/bin/pytest -n $(JOBS) $(TESTS) $(ARGS)

fuzz: build/asan/build.ninja
	$(ENV)/bin/cmake --build --preset fuzz -j $(JOBS)
	SAKIA_SANITIZER=asan $(ENV)/bin/python -m tests.fuzz $(ARGS)

lint: build/build.ninja
	$(ENV)/bin/clang-format --dry-run --Werror $(CXX_FILES)
	$(ENV)/bin/ruff format --check
	$(ENV)/bin/ruff check
	$(ENV)/bin/mypy
	$(ENV)/bin/cmake --build --preset release --target build.ninja
	$(ENV)/bin/run-clang-tidy -p build -j $(JOBS) -quiet -extra-arg=-isystem$(ENV)/include $(FILES)

format: build
	build/bin/target-s3 --about --format markdown > docs/target-settings.md
	build/bin/target-s3 --about --format json | $(ENV)/bin/python packaging/meltano/generate.py \
	  > packaging/meltano/target-s3.yml
	$(ENV)/bin/clang-format -i $(CXX_FILES)
	$(ENV)/bin/ruff format

bench: build $(BENCH_ENV)/.ready $(ADBC_ENV)/.ready
	$(ENV)/bin/cmake --build --preset release --target target-arrow
	$(ENV)/bin/python -m bench $(ARGS)

package: build $(PACKAGE_ENV)/.ready
	PYTHONPATH=packaging $(ENV)/bin/python -m release $(DIST) $(PACK)

test-package: package
	$(ENV)/bin/pytest tests/package/install_checks.py $(ARGS)

clean:
	rm -rf build dist

build/build.ninja: $(ENV)/.ready CMakePresets.json
	$(ENV)/bin/cmake --preset release --fresh

build/%/build.ninja: $(ENV)/.ready CMakePresets.json
	$(ENV)/bin/cmake --preset $* --fresh

$(ENV)/.ready: environment.yml
$(BENCH_ENV)/.ready: bench/environment.yml
$(ADBC_ENV)/.ready: bench/load/environment.yml
$(SPARK_ENV)/.ready: tests/spark/environment.yml
$(PACKAGE_ENV)/.ready: packaging/environment.yml
$(ENV)/.ready $(BENCH_ENV)/.ready $(ADBC_ENV)/.ready $(SPARK_ENV)/.ready $(PACKAGE_ENV)/.ready:
	$(if $(CONDA),,$(error Install micromamba, mamba or conda first: https://mamba.readthedocs.io))
	rm -rf $(@D)
	$(CONDA) env create --yes --quiet --prefix $(@D) --file $<
	touch $@
