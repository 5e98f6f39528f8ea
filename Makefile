export CGO_ENABLED := 0
GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo test lint gate integration bench bench-peers release

build:
	go build -o bin/traceveil ./cmd/traceveil

demo: build
	@echo '--- before'
	@cat testdata/demo/session.jsonl
	@echo '--- after: traceveil redact --protect testdata/demo/skills testdata/demo/session.jsonl'
	@bin/traceveil redact --protect testdata/demo/skills testdata/demo/session.jsonl
	@echo
	@scripts/demo-console

test:
	go test ./...

lint:
	go vet -tags integration ./...
	$(GOLANGCI_LINT) run

gate: build
	bin/traceveil gate --config testdata/cases/release/traceveil.yaml testdata/cases/release

integration:
	scripts/integration

# TRACES names files or folders of your own, to time beside the generated inputs.
bench-peers: build
	scripts/peers
	go run ./bench -table peers $(TRACES)

bench: bench-peers
	go run ./bench -table features $(TRACES)
	go test -p 1 -run '^$$' -bench . ./pipeline/... ./rules/... ./classifier/... ./policies ./internal/gate ./internal/gateway
	go test -run '^$$' -bench Million -benchtime 20x -v ./internal/access
	go test -tags integration -run '^$$' -bench Gateway -benchtime 200x ./integration
	scripts/integration bench

release:
	scripts/release
