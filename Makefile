# `make help` lists the targets.
PREFIX ?= /usr/local
BINARY := .build/release/hearthcast
# The index store must stay on: the tests are discovered from it, which only a fresh build shows.
STRICT := --explicit-target-dependency-import-check error -Xswiftc -warnings-as-errors

.PHONY: help deps build run test test-sendspin test-mediamtx lint bench fuzz soak install uninstall deb test-install clean
.DEFAULT_GOAL := build
.NOTPARALLEL:

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  make %-13s %s\n", $$1, $$2 }'

deps: ## Install the Debian packages that building and running need, if any are missing
	@scripts/deps build run

build: deps ## Build .build/release/hearthcast
	swift build -c release --product hearthcast --static-swift-stdlib

run: build ## Build and start the hub; ARGS="--demo" passes options
	$(BINARY) serve $(ARGS)

test: deps ## Run every test on sealed networks; ONLY=roku picks end-to-end files by name
	@# The peers are fetched while the cores compile.
	scripts/deps test python & swift build --build-tests $(STRICT); built=$$?; wait $$! && exit $$built
	scripts/test $(ONLY)

test-sendspin: deps ## Test against Sendspin's own programs, on a Python that micromamba fetches
	@scripts/deps test python sendspin
	swift build --build-tests $(STRICT)
	scripts/test --sendspin $(ONLY)

test-mediamtx: deps ## Test screen sharing against MediaMTX, which micromamba fetches
	@scripts/deps test python mediamtx
	swift build --build-tests $(STRICT)
	scripts/test --mediamtx $(ONLY)

lint: deps ## Check format, warnings and types
	@scripts/deps lint python web
	swift build --build-tests $(STRICT)
	scripts/lint

bench: build ## Measure beside the peers; ONLY=server picks one benchmark, and RUNS=1 shortens the long ones
	@scripts/deps test bench python
	swift build --product simulate $(STRICT)
	scripts/bench $(ONLY)

fuzz: deps ## Fuzz each parser, then run the tests under the sanitizers
	@scripts/deps test python
	scripts/fuzz $(ONLY)

soak: build ## Kills, load and a 20-minute run with churn
	@scripts/deps test python
	swift build --product simulate $(STRICT)
	scripts/soak $(ONLY)

# No dependency on build, so that `sudo make install` does not build as root.
install: ## Install what `make build` built under PREFIX
	@test -x $(BINARY) || $(MAKE) build
	packaging/install "$(BINARY)" "$(PREFIX)" "$(DESTDIR)"

uninstall: ## Remove what `make install` put under PREFIX; saved state stays
	packaging/install --remove "$(PREFIX)" "$(DESTDIR)"

deb: build ## Build a Debian package in .build
	@scripts/deps package
	packaging/deb $(BINARY) .build

test-install: deps ## Build, install and use the last commit on a clean Debian 12 and 13 (needs root); ONLY=trixie picks one
	@scripts/deps test clean-root python
	packaging/test $(ONLY)

clean: ## Remove what was built
	rm -rf .build
