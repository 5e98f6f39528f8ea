package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/internal/scan"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

func newScanCommand(app *app) *cobra.Command {
	var output reportOutput
	failOn := trace.TierHigh
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "List what traces give away, without showing it",
		Long: `Scan reads files, folders or standard input, and lists what they expose by tier, kind,
role, tool and skill. It gives positions and never values. It also shows what each
level would remove, and suggests config.

The exit code is 1 if there are findings of the high tier, or if something could not
be scanned.`,
		Example: `  traceveil scan traces/
  traceveil scan traces/ --protect skills/ --html audit.html`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			engine, standard, err := scanEngines(app)
			if err != nil {
				return err
			}
			inputs, err := app.job(cmd, paths).Inputs(output.html)
			if err != nil {
				return usageError{err}
			}
			report, err := scan.Run(cmd.Context(), engine, standard, inputs)
			if err == nil {
				err = output.write(cmd.OutOrStdout(), report, 0o666)
			}
			switch {
			case err != nil:
				return err
			case report.Total.From(failOn) > 0:
				return fmt.Errorf("%s of tier %s or above", plain.Count(report.Total.From(failOn), "finding"), failOn)
			case len(report.Problems) > 0:
				return fmt.Errorf("%d of the records or files could not be scanned", len(report.Problems))
			}
			return nil
		},
	}
	output.addFlags(cmd)
	cmd.Flags().Var(wordValue[trace.Tier]{&failOn}, "fail-on", "the lowest `TIER` that makes the exit code 1: high, medium or low")
	completeWords(cmd, "fail-on", trace.Tiers)
	return cmd
}

// scanEngines returns the user's engine and, if that has a policy, one without it.
func scanEngines(app *app) (engine, standard *pipeline.Engine, err error) {
	file, err := app.settings()
	if err != nil {
		return nil, nil, err
	}
	cfg := file.Engine
	if engine, err = app.buildEngine(file, cfg); err == nil && len(cfg.Policies) > 0 {
		cfg.Policies = nil
		standard, err = app.buildEngine(file, cfg)
	}
	return engine, standard, err
}
