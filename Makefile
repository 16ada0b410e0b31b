# Each target sets up what it needs. PYTHON=3.11 gives Blender 4.5, and PYTHON=3.13 gives Blender 5.2.
PYTHON ?= $(shell python3 -c 'import sys; print("3.11" if sys.version_info < (3, 12) else "3.13")')
VENV := .venv-$(PYTHON)
BIN := $(VENV)/bin
UV := .tools/bin/uv
SYNC := UV_PROJECT_ENVIRONMENT=$(VENV) $(UV) sync --quiet --frozen --inexact --python $(PYTHON) --extra blender --extra farm
# PedPy and JuPedSim are installed for 3.13 only.
VALIDATION := $(if $(filter 3.13,$(PYTHON)),validation)

.PHONY: demo test lint zip try-zip bench setup

demo: setup
	$(BIN)/footfall demo station --out out

test: setup
	$(BIN)/pytest $(TESTS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .tools/typing && ln -sfn ../.. .tools/typing/footfall
	MYPYPATH=.tools/typing $(BIN)/mypy -p footfall
	$(BIN)/lint-imports --no-cache

zip: setup
	$(BIN)/python tools/build_zip.py

try-zip: zip
	$(BIN)/python tools/try_zip.py dist/footfall-*-linux_x64.zip

bench: setup
	$(SYNC) --group bench
	sh tools/recast_libraries.sh
	status=0; for name in floor paths recast moving steering behaviors goap minds city ranks herds poses bake instances stadium export $(VALIDATION); do \
		$(BIN)/python benchmarks/$$name.py || status=1; done; exit $$status

setup: $(UV)
	$(SYNC)
	sh tools/system_libraries.sh $(BIN)/python

$(UV):
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
