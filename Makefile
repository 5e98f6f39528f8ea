export CGO_ENABLED := 0
GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo test lint gate integration bench bench-peers profile release

build:
	go build -o bin/traceveil ./cmd/traceveil

demo: build
	@echo '--- before'
	@cat testdata/demo/session.jsonl
	@echo '--- after: traceveil redact --protect testdata/demo/skills testdata/demo/session.jsonl'
	@bin/traceveil redact --protect testdata/demo/skills testdata/demo/session.jsonl
	@echo
	@scripts/demo-console

# The profile would have every package compiled a second time.
test:
	go test -pgo=off ./...

lint:
	go vet -pgo=off -tags integration ./...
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

# Renews the profile that guides the compiler. TRACES must name real traces, by full paths.
profile:
	$(if $(TRACES),,$(error give TRACES))
	TRACES='$(TRACES)' go test -trimpath -o bin/profile.test -run '^$$' -bench Profile -benchtime 40s -cpuprofile bin/cpu.prof ./cmd/traceveil
	go tool pprof -proto -output cmd/traceveil/default.pgo bin/cpu.prof

release:
	scripts/release
