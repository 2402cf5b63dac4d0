# Each target makes its own virtual environment. All that it needs is Python 3.11 or later.
PYTHON ?= python3

.PHONY: demo test lint benchmark clean

demo: .venv-demo/ready
	.venv-demo/bin/python docs/examples/parallel_sum.py

test: .venv-test/ready
	.venv-test/bin/python -m pytest --numprocesses=auto $(ARGS)

benchmark: .venv-benchmark/ready
	.venv-benchmark/bin/python tests/benchmarks/run.py $(ARGS)

# mypy and import-linter cannot see that dialects/ and passes/ are inside the package, so they
# run on an installed copy.
LINT := ../../.venv-lint/bin
lint: .venv-lint/ready
	.venv-lint/bin/ruff check .
	.venv-lint/bin/ruff format --check .
	rm -rf build/lib build/installed
	.venv-lint/bin/python -m pip install --quiet --no-deps --no-compile --target build/installed .
	cd build/installed && $(LINT)/mypy --config-file ../../pyproject.toml --cache-dir ../mypy irkit
	cd build/installed && $(LINT)/lint-imports --no-cache ../../pyproject.toml

clean:
	rm -rf .venv-demo .venv-test .venv-benchmark .venv-lint build dist

.venv-test/ready: EXTRAS := [test]
.venv-benchmark/ready: EXTRAS := [benchmark]
.venv-lint/ready: EXTRAS := [lint]
.venv-%/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --editable '.$(EXTRAS)'
	touch $@
