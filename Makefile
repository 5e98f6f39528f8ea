export CGO_ENABLED := 0

.PHONY: build demo test lint gate integration bench fuzz release

build:
	go build -trimpath -o bin/traceveil ./cmd/traceveil

demo: build
	@echo '--- before'
	@cat testdata/demo/session.jsonl
	@echo '--- after: traceveil redact --protect testdata/demo/skills testdata/demo/session.jsonl'
	@bin/traceveil redact --protect testdata/demo/skills testdata/demo/session.jsonl

test:
	go test ./...

lint:
	go vet -tags integration ./...
	golangci-lint run

integration:
	scripts/integration
