# Tools that the checks and the benchmark need are installed in .tools, once.

LINT_VERSION := 2.12.2
LINT := .tools/lint/bin/golangci-lint
PYTHON := .tools/python/bin
GO_TEST_FLAGS ?=
ROWS ?= .

.PHONY: test test-arm lint bench notebooks image-test lint-version

## test: every check. Add GO_TEST_FLAGS=-short to leave out the kernel and the browser.
test: lint
	go test -vet=off -count=1 -timeout 30m $(GO_TEST_FLAGS) ./...

## test-arm: on emulated arm64, the quick tests that fused multiply-adds or the portable kernels could break. Needs qemu-user.
ARM_TEST := GOARCH=arm64 go test -exec qemu-aarch64 -vet=off -count=1 -short
ARM_PACKAGES := ./display ./internal/lab/keep ./tnkit/dmd ./tnkit/pod ./tnkit/local/...
ARM_TESTS := NaN|Extreme|Finite|Refuse|Bad|Error|Fixture|Verdict|ExactArithmetic|Hidden|Copy|Shared|Functions
test-arm:
	$(ARM_TEST) ./internal/numerics/simd ./tnkit/temporal
	$(ARM_TEST) -run '$(ARM_TESTS)' $(ARM_PACKAGES)

lint: $(LINT) $(PYTHON)/ruff
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	$(LINT) run ./...
	cd internal/numerics/simd/gen && go vet ./... && "$(CURDIR)/$(LINT)" run ./...
	GOOS=darwin GOARCH=arm64 go build ./...
	$(PYTHON)/ruff check
	$(PYTHON)/ruff format --check
	$(PYTHON)/mypy $$(git ls-files 'bench/*.py')
	$(PYTHON)/mypy $$(git ls-files '*.py' ':!bench')

## bench: tnkit against its Python peers. ROWS=pod chooses rows by name.
bench: $(PYTHON)/ruff
	go run ./bench -run '$(ROWS)'

## notebooks: refresh the outputs of the tutorials.
notebooks:
	go run ./cmd/tnkit run --in-place notebooks/*.ipynb

## image-test: build the Dockerfile with buildah and run it offline within 2 GB. Needs root.
image-test:
	docker/image-test.sh

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

lint-version:
	@echo $(LINT_VERSION)

$(PYTHON)/ruff: bench/requirements.txt
	python3 -m venv .tools/python
	$(PYTHON)/python -m pip install --quiet --requirement $<
	@touch $@
