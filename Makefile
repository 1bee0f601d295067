# PEER_PYTHON, for `make bench`, is a Python with conda-forge's NumPy, threadpoolctl, openpyxl and the libraries of .ci/run.
# `make bench` also needs R, with vegan.
export PEER_PYTHON ?= python3
export CGO_ENABLED = 0

GOLANGCI_LINT = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
PAPER = 6.1 6.2 6.2-large 6.3 6.4

.PHONY: build quick test race chaos lint lint-python generate bench validate paper dist

build:
	go build -o bin/specgrid ./cmd/specgrid

quick: build
	bin/specgrid run configs/quick.yaml

# Go's cache of test results does not see a change in the binary that a test builds, hence -count 1.
test: build
	go test -count 1 -timeout 20m ./...
	go test -tags purego ./spectral/vector/... ./spectral/eigen/... ./spectral/embedding
	cd tests && go test -count 1 -timeout 20m ./...
	bindings/test $(BINDINGS_FLAGS)

race:
	CGO_ENABLED=1 go test -race -timeout 20m ./coordinator ./coordinator/store ./worker

chaos:
	go test ./cmd/specgrid/e2e -run '^TestChaos$$' -v -timeout 2h -chaos.faults 2000

lint:
	for module in . tests scripts/kernels; do (cd $$module && go vet ./... && $(GOLANGCI_LINT) run ./...) || exit; done

lint-python:
	ruff check
	ruff format --check bindings scripts
	mypy

generate:
	go generate ./spectral/...
	scripts/generate-proto
	go test ./cmd/specgrid -run TestReference -update

bench: build
	$(PEER_PYTHON) scripts/bench/jobs.py
	$(PEER_PYTHON) scripts/bench/released.py
	$(PEER_PYTHON) scripts/bench/commands.py
	$(PEER_PYTHON) scripts/bench/nulls.py
	go run ./scripts/bench/solver -tables dense,trees,models,avx2,threads,weighted
	go run ./scripts/bench/solver -tables large
	go run ./scripts/bench/study -turns 3
	go run ./scripts/validate adaptive
	go run ./scripts/bench/lanczos
	go run ./scripts/bench/lanczos -dimension
	go run ./scripts/bench/embedding
	go run ./scripts/bench/grid
	go run ./scripts/bench/statistics
	go run ./scripts/bench/reading
	go run ./scripts/bench/cohort

validate: build
	go run ./scripts/validate
	go test ./cmd/specgrid/e2e -count 1 -run NearestToTheirOwnModel
	go run ./scripts/validate-groups
	go run ./scripts/validate-pilot

paper: build
	for section in $(PAPER); do bin/specgrid run configs/paper-$$section.yaml || exit; done

dist:
	scripts/dist
