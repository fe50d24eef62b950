# Each target sets up all that it needs, starting with a virtual environment in .venv.
PYTHON ?= python3
BIN := .venv/bin
# MicroPython's stubs replace the standard library's, so they stay out of the environment's path.
STUBS := .venv/stubs
# An environment that has the package as a user installs it, and the README's example.
AS_USER := .venv/user
PICO_MYPY := MYPYPATH=$(STUBS) $(BIN)/mypy --config-file boards/pico/mypy.ini --custom-typeshed-dir $(STUBS)

.PHONY: bench test fuzz lint generate speed versus counts footprint pictures tutorial

bench: .venv/has-tools
	@$(BIN)/fixtrig bench $(ARGS)

# The tests start hundreds of commands, each of which would otherwise compile its Python afresh.
test: export PYTHONDONTWRITEBYTECODE =
test: .venv/has-dev
	$(BIN)/pytest -n logical --maxschedchunk 1 $(ARGS)

fuzz: .venv/has-dev
	$(BIN)/python -m tests_device.fuzz $(ARGS)

lint: .venv/has-dev $(STUBS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy lib tools --exclude on_board
	$(PICO_MYPY)
	$(BIN)/python -m venv --clear --without-pip $(AS_USER)
	$(BIN)/pip --python $(AS_USER)/bin/python install --quiet .
	sed -n '/^```python/,/^```$$/{/^```/!p;}' README.md > $(AS_USER)/readme.py
	$(PICO_MYPY) --python-executable $(AS_USER)/bin/python --cache-dir .mypy_cache/user \
		examples $(AS_USER)/readme.py tests_host/users_types.py
	$(BIN)/pyright --project boards/pico

generate: .venv/has-dev
	$(BIN)/python -m fixtrig_dev.generate
	$(BIN)/python -m fixtrig_dev.counts pages

speed: .venv/has-dev
	$(BIN)/python -m fixtrig_dev.counts guard $(ARGS)

versus: .venv/has-dev
	$(BIN)/python -m fixtrig_dev.counts versus $(ARGS)

counts: .venv/has-dev
	$(BIN)/python -m fixtrig_dev.counts take $(ARGS)
	$(BIN)/python -m fixtrig_dev.pictures speed

footprint pictures tutorial: .venv/has-dev
	$(BIN)/python -m fixtrig_dev.$@ $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -m venv .venv || { echo "On Debian, run: sudo apt-get install python3-venv"; exit 1; }

.venv/has-tools .venv/has-dev: .venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing fixtrig[$*] in .venv" >&2
	@$(BIN)/pip install --quiet --editable ".[$*]" >&2
	@touch $@

$(STUBS): | $(BIN)/pip
	$(BIN)/pip install --quiet --target $@ "micropython-rp2-rpi_pico-stubs==1.25.0.*"
