package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/batch"
	"github.com/traceveil/traceveil/internal/gate"
	"github.com/traceveil/traceveil/pipeline"
)

type gateSettings struct {
	gate.Options
	output             reportOutput
	junit, baseline    string
	samples            []string
	modelCache         string
	record, noGenerate bool
}

func newGateCommand(app *app) *cobra.Command {
	var s gateSettings
	cmd := &cobra.Command{
		Use:   "gate [CASES...]",
		Short: "Decide whether your rules, policy and skills are fit to release",
		Long: `Gate runs your configuration over cases, offline, and gives each category a verdict:
go, if golden cases prove that its evidence survives and nothing leaks, and else no-go.
The exit code is 0 only if every category goes.

CASES are JSON Lines files or folders of them, with one case a line:

  {"id": "env", "category": "secrets", "input": "TOKEN={{canary:github}} done",
   "gone": ["{{canary:github}}"], "kept": ["done"]}

With --protect, with --sample or with no cases, it also generates adversarial cases.
A --level on the command line replaces the level of every case.`,
		Example: `  traceveil gate --protect skills/ --sample traces/
  traceveil gate cases/ --config traceveil.yaml --junit gate.xml --html gate.html
  traceveil gate cases/ --config new.yaml --baseline old.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := s.prepare(cmd, app, paths); err != nil {
				return usageError{err}
			}
			report, err := gate.Run(cmd.Context(), s.Options)
			if errors.Is(err, gate.ErrNoModelCache) {
				return usageError{err}
			} else if err == nil {
				err = s.write(cmd, report)
			}
			if err == nil && report.Result != gate.Pass {
				err = fmt.Errorf("the gate's result is %s", report.Result)
			}
			return err
		},
	}
	s.addFlags(cmd)
	return cmd
}

func (s *gateSettings) addFlags(cmd *cobra.Command) {
	s.output.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&s.junit, "junit", "", "also write JUnit XML to this `FILE`")
	flags.BoolVar(&s.ShowRaw, "show-raw", false, "show protected text in the reports, which are then not safe to hand round")
	flags.StringVar(&s.baseline, "baseline", "", "config `FILE` to compare with")
	flags.StringArrayVar(&s.Require, "require-category", nil, "a category that is no-go if it has no cases (`NAME`, repeatable)")
	flags.StringArrayVar(&s.Block, "block-category", nil, "a category that is no-go whatever its cases show (`NAME`, repeatable)")
	flags.DurationVar(&s.MaxLatency, "max-latency", time.Second, "the most `TIME` that 95% of a category's cases may take each; 0 for no limit")
	flags.StringArrayVar(&s.samples, "sample", nil, "traces of your own to plant canaries and key items in (`PATH`, repeatable)")
	flags.Uint64Var(&s.Seed, "seed", 1, "seed of the canaries")
	flags.BoolVar(&s.noGenerate, "no-generate", false, "run only the cases that you wrote")
	flags.StringVar(&s.modelCache, "model-cache", "", "`FILE` of the local model's recorded answers")
	flags.BoolVar(&s.record, "record", false, "ask the local model, and write --model-cache anew")
	markPaths(flags, "junit", "baseline", "sample", "model-cache")
}

func (s *gateSettings) prepare(cmd *cobra.Command, app *app, paths []string) (err error) {
	if s.Subject, err = subjectOf(app); err != nil {
		return err
	}
	s.Subject.Override = cmd.Flags().Changed("level")
	protects := len(s.Subject.Config.Protect) > 0
	if s.baseline != "" {
		baseline, err := subjectOf(appFor(cmd, s.baseline, app.keyFile))
		if err != nil {
			return fmt.Errorf("--baseline: %w", err)
		}
		s.Baseline, protects = &baseline, protects || len(baseline.Config.Protect) > 0
	}
	if s.Cases, err = gate.Load(paths, s.Seed); err != nil {
		return err
	}
	s.Generate, s.Replay = !s.noGenerate && (protects || len(s.samples) > 0 || len(paths) == 0), s.output.html != ""
	if !s.Generate && len(paths) == 0 {
		return errors.New("--no-generate needs cases to run")
	}
	outputs := []string{s.output.html, s.junit, s.modelCache}
	if len(s.samples) > 0 {
		if s.Samples, err = app.job(cmd, s.samples).Inputs(outputs...); err != nil {
			return fmt.Errorf("--sample: %w", err)
		}
	}
	if err := batch.CheckOutputs(outputs, slices.Concat(gate.Files(s.Cases), app.watched(), []string{s.baseline})); err != nil {
		return err
	}
	return s.openModelCache()
}

// appFor returns an app that has the given config file, and no flags but the key.
func appFor(cmd *cobra.Command, configPath, keyFile string) *app {
	other := new(app)
	newRootCommand(other, cmd.ErrOrStderr())
	other.configPath, other.keyFile = configPath, keyFile
	return other
}

func subjectOf(app *app) (gate.Subject, error) {
	file, err := app.settings()
	if err != nil {
		return gate.Subject{}, err
	}
	build := func(cfg pipeline.Config) (*pipeline.Engine, error) { return app.buildEngine(file, cfg) }
	return gate.Subject{Config: file.Engine, Gateway: file.Gateway, Build: build}, nil
}

func (s *gateSettings) openModelCache() (err error) {
	switch {
	case s.record && s.modelCache == "":
		return errors.New("--record needs --model-cache FILE")
	case s.record:
		s.Model, s.MaxLatency = gate.NewRecorder(), 0 // the model's own time is not the gate's to judge
	case s.modelCache != "":
		s.Model, err = gate.ReadModelCache(s.modelCache)
	}
	return err
}

func (s *gateSettings) write(cmd *cobra.Command, report *gate.Report) error {
	if s.record {
		if err := batch.Write(s.modelCache, 0o600, s.Model.Write); err != nil {
			return fmt.Errorf("--model-cache: %w", err)
		}
	}
	mode := fs.FileMode(0o666)
	if s.ShowRaw {
		mode = 0o600
	}
	if s.junit != "" {
		if err := batch.Write(s.junit, mode, report.WriteJUnit); err != nil {
			return fmt.Errorf("--junit: %w", err)
		}
	}
	return s.output.write(cmd.OutOrStdout(), report, mode)
}
