package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/kafka"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

const checkTimeout = 20 * time.Second

func newCheckCommand(app *app) *cobra.Command {
	var settings serverSettings
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Test the config and every connection that run would make",
		Long: `Test the config and every connection that run would make.

It reads no further than the newest records of the input topic, commits nothing and
publishes nothing. It objects to an input topic that is not keyed, or that keeps its
plaintext longer than the vault would.`,
		Example: "  traceveil check --config traceveil.yaml",
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return settings.check(cmd, app) },
	}
	settings.addFlags(cmd.Flags())
	return cmd
}

// A checklist prints the outcome of each test, and goes on after a failure.
type checklist struct {
	ctx      context.Context
	out      io.Writer
	failures int
}

func (c *checklist) note(what string, err error) bool {
	if err != nil {
		c.failures++
		fmt.Fprintf(c.out, "FAIL  %s: %v\n", what, err)
		return false
	}
	fmt.Fprintf(c.out, "ok    %s\n", what)
	return true
}

func (c *checklist) try(what string, test func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(c.ctx, checkTimeout)
	defer cancel()
	return c.note(what, test(ctx))
}

func (s *serverSettings) check(cmd *cobra.Command, app *app) error {
	c := &checklist{ctx: cmd.Context(), out: cmd.OutOrStdout()}
	c.engine(app)
	_, err := s.listen.security()
	c.note("listener", err)
	if len(s.console.policies) > 0 {
		_, err = policies.LoadAccess(s.console.policies...)
		c.note("access policy", err)
	}
	if v, err := s.vault.open(s.connect); c.note("keys", err) {
		c.try("vault "+v.Name, func(ctx context.Context) error {
			if err := v.Check(ctx); err != nil {
				return err
			}
			return v.checkKey(ctx)
		})
	}
	if e, err := s.openEnds(cmd, app); c.note("URLs", err) {
		for _, d := range e.outputs() {
			c.try("destination "+d.Name, d.Check)
		}
		if e.input != nil && c.try("input "+e.input.Name, e.input.Check) {
			if group, ok := e.input.Input.(*kafka.Group); ok {
				c.inspect(group, s.vault.retention)
			}
		}
	}
	if c.failures > 0 {
		return fmt.Errorf("%d of the checks failed", c.failures)
	}
	return nil
}

func (c *checklist) engine(app *app) {
	app.key = vault.StateKey{}.Derive("engine") // run derives one; no hash made here is used
	var engine *pipeline.Engine
	file, err := app.settings()
	if err == nil {
		engine, err = app.buildEngine(file, file.Engine)
	}
	if !c.note("rules, policy and skills", err) {
		return
	}
	if !reflect.ValueOf(file.Gateway).IsZero() {
		c.note("gateway settings", file.Gateway.Check(engine, app.log))
	}
	if !file.Engine.Ollama.Enabled() {
		return
	}
	sample := []byte(`{"final_answer":"The report is ready, and it was sent to the person who asked for it."}`)
	if slices.Contains(engine.At(trace.LevelMedium).Redact(c.ctx, sample).Reasons, "model-unavailable") {
		err = errors.New("it gave no usable answer; the warning above says why")
	}
	c.note("local model", err)
}

func (c *checklist) inspect(group *kafka.Group, retention time.Duration) {
	reports, err := group.Inspect(c.ctx)
	if err != nil {
		c.note("input topic's settings", err)
	}
	for _, report := range reports {
		topic := "topic " + report.Topic
		switch {
		case report.Unkeyed > 0:
			c.note(topic, fmt.Errorf("%d of its newest %d records have no key; key them by trace, so that one worker sees each trace whole",
				report.Unkeyed, report.Sampled))
		case report.Sampled == 0:
			fmt.Fprintf(c.out, "note  %s is empty; check again to see that its records are keyed\n", topic)
		default:
			c.note(topic+" is keyed", nil)
		}
		if report.Retention > retention {
			c.note(topic, errors.New("it keeps plaintext longer than the vault would ("+retention.String()+"); lower retention.ms, with cleanup.policy=delete"))
		} else if c.note(fmt.Sprintf("%s keeps plaintext for %v", topic, report.Retention), nil) && report.Segment > retention-report.Retention {
			fmt.Fprintf(c.out, "note  %s deletes whole segments, so a quiet partition can outlast the vault; lower segment.ms\n", topic)
		}
	}
}
