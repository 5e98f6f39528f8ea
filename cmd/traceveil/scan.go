package main

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/batch"
	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/internal/scan"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

func newScanCommand(app *app) *cobra.Command {
	var output reportOutput
	failOn := trace.TierHigh
	command := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "List what traces give away, without showing it",
		Long: `Scan reads files, folders or standard input, and lists what they expose by tier, kind,
role, tool and skill. It gives positions and never values. It also shows what each
level would remove, and suggests config.

The exit code is 1 if there are findings of the high tier, or if something could not
be scanned.`,
		Example: `  traceveil scan traces/
  traceveil scan traces/ --protect skills/ --html audit.html`,
		RunE: func(command *cobra.Command, paths []string) error {
			engine, standard, err := scanEngines(app)
			if err != nil {
				return err
			}
			inputs, err := app.job(command, paths).Inputs(output.html)
			if err != nil {
				return usageError{err}
			}
			report, err := scan.Run(command.Context(), engine, standard, inputs)
			if err == nil {
				err = output.write(command.OutOrStdout(), report, 0o666)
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
	output.addFlags(command)
	command.Flags().Var((*tierValue)(&failOn), "fail-on", "the lowest `tier` that makes the exit code 1: high, medium or low")
	return command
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

type tierValue trace.Tier

func (t *tierValue) Set(text string) error { return (*trace.Tier)(t).UnmarshalText([]byte(text)) }
func (t *tierValue) String() string        { return string(*t) }
func (t *tierValue) Type() string          { return "tier" }

// reportOutput is where scan and gate put their reports.
type reportOutput struct {
	json bool
	html string
}

type writableReport interface {
	WriteText(io.Writer) error
	WriteHTML(io.Writer) error
}

func (o *reportOutput) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&o.json, "json", false, "print the report as JSON")
	command.Flags().StringVar(&o.html, "html", "", "also write the report to this self-contained `file`")
	markPaths(command.Flags(), "html")
}

func (o *reportOutput) write(stdout io.Writer, report writableReport, mode fs.FileMode) error {
	if o.html != "" {
		if err := batch.Write(o.html, mode, report.WriteHTML); err != nil {
			return fmt.Errorf("--html: %w", err)
		}
	}
	if o.json {
		return plain.JSON(stdout, report)
	}
	return report.WriteText(stdout)
}
