// Otel runs the OpenTelemetry Collector's redaction processor over standard input, each
// line of which becomes an attribute of a span. It prints the bytes, and the CPU seconds
// that the processor alone took.
//
// The processor has no rules of its own, so it gets the fifteen patterns below.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/processor/redactionprocessor"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"
)

var patterns = []string{
	`[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}`,
	`\b4[0-9]{12}(?:[0-9]{3})?\b`,
	`\b5[1-5][0-9]{14}\b`,
	`\b\d{3}-\d{2}-\d{4}\b`,
	`\b(?:\d{1,3}\.){3}\d{1,3}\b`,
	`\+\d[\d ()-]{7,}\d`,
	`AKIA[0-9A-Z]{16}`,
	`gh[pousr]_[A-Za-z0-9]{36}`,
	`glpat-[\w-]{20}`,
	`sk-[\w-]{20,}`,
	`sk_live_\w{24,}`,
	`xox[abpr]-[\w-]{10,}`,
	`eyJ[\w-]+\.[\w-]+\.[\w-]+`,
	`-----BEGIN [A-Z ]*PRIVATE KEY-----`,
	`(?i)(?:password|secret|api_key)\s*[=:]\s*\S+`,
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for line := range strings.Lines(string(text)) {
		spans.AppendEmpty().Attributes().PutStr("record", line)
	}
	factory := redactionprocessor.NewFactory()
	config := factory.CreateDefaultConfig().(*redactionprocessor.Config)
	config.AllowAllKeys, config.BlockedValues = true, patterns
	processor, err := factory.CreateTraces(ctx, processortest.NewNopSettings(factory.Type()), config, consumertest.NewNop())
	if err != nil {
		return err
	}
	start := cpu()
	if err := processor.ConsumeTraces(ctx, traces); err != nil {
		return err
	}
	fmt.Println(len(text), (cpu() - start).Seconds())
	return nil
}

func cpu() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
