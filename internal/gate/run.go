package gate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/internal/gateway"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A Subject is a configuration under test.
type Subject struct {
	Config  pipeline.Config
	Gateway gateway.Config
	// Build makes an engine, as [pipeline.New] does.
	Build func(pipeline.Config) (*pipeline.Engine, error)
	// Override makes Config.Level win over the level of each case.
	Override bool
}

// A runner runs cases against one subject.
type runner struct {
	Subject
	model   *ModelCache
	engines map[string]*pipeline.Engine // by the path that a case protects
	// keepsSteps is set if more than a verdict is wanted.
	keepsSteps bool
}

func (o *Options) newRunner(s Subject) (*runner, error) {
	model := o.Model
	if !s.Config.Ollama.Enabled() {
		model = nil
	} else if model == nil {
		return nil, ErrNoModelCache
	} else {
		s.Config.Ollama.Wrap, s.Config.Ollama.TimeShare = model.wrap, 1
	}
	r := &runner{s, model, map[string]*pipeline.Engine{}, o.Replay || o.Baseline != nil}
	return r, r.prepare("")
}

// prepare builds the engine for the cases that protect a path.
func (r *runner) prepare(protect string) (err error) {
	if r.engines[protect] != nil {
		return nil
	}
	cfg := r.Config
	if protect != "" {
		cfg.Protect = append(slices.Clone(cfg.Protect), protect)
	}
	r.engines[protect], err = r.Build(cfg)
	return cmp.Or(r.model.err(), err)
}

// runAll returns a result for each case.
func (r *runner) runAll(ctx context.Context, cases []*Case) ([]*result, error) {
	for _, c := range cases {
		if err := r.prepare(c.Protect); err != nil {
			return nil, fmt.Errorf("%s: %w", c.origin, err)
		}
	}
	results := make([]*result, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	// The model's client remembers answers, so what it asks depends on the order of the cases.
	if group.SetLimit(runtime.GOMAXPROCS(0)); r.model != nil {
		group.SetLimit(1)
	}
	for i, c := range cases {
		group.Go(func() (err error) {
			results[i], err = r.run(ctx, c)
			if err = cmp.Or(r.model.err(), err); err != nil {
				return fmt.Errorf("case %s: %w", c.ID, err)
			}
			return nil
		})
	}
	return results, group.Wait()
}

func (r *runner) engineFor(c *Case) *pipeline.Engine {
	engine := r.engines[c.Protect]
	if c.Level != "" && !r.Override {
		return engine.At(c.Level)
	}
	return engine
}

// run takes a case the way that redact takes its standard input.
func (r *runner) run(ctx context.Context, c *Case) (*result, error) {
	if c.Call != nil {
		return r.call(ctx, c)
	}
	engine := r.engineFor(c)
	res := &result{level: engine.Level()}
	var output bytes.Buffer
	input := pipeline.Input{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(string(c.Input))), nil }}
	start := time.Now()
	err := engine.Inspecting().Each(ctx, []pipeline.Input{input}, func(records []pipeline.Result) error {
		for _, record := range records {
			output.Write(record.Data)
			res.steps, res.reasons = append(res.steps, record.Steps...), append(res.reasons, record.Reasons...)
			res.noticed = res.noticed || record.Route == trace.Hold || slices.Contains(record.Reasons, "blocked")
			if record.Err != nil {
				res.broken = record.Err.Error()
			}
		}
		return nil
	})
	res.took = time.Since(start)
	if res.judge(c, output.String()); !r.keepsSteps {
		res.steps = nil
	}
	return res, err
}
