export CGO_ENABLED := 0
GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo test lint gate integration bench release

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

bench:
	go test -run '^$$' -bench . ./pipeline/... ./rules/... ./classifier/... ./internal/gateway ./internal/skill/...
	go test -run '^$$' -bench Million -benchtime 20x ./internal/access
	scripts/integration bench

release:
	scripts/release
