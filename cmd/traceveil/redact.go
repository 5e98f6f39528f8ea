package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/batch"
)

func newRedactCommand(app *app) *cobra.Command {
	var output, report string
	var quiet bool
	cmd := &cobra.Command{
		Use:   "redact [PATH...]",
		Short: "Sanitize files, folders or standard input",
		Long: `Redact reads traces in any supported format, gzipped or not, and writes them
sanitized and in order. It never changes its input.

A record that cannot be processed is replaced by a notice, the others go on, and the
exit code is 1.`,
		Example: `  traceveil redact session.jsonl > safe.jsonl
  traceveil redact traces/ -o safe/ --level high
  tail -f agent.log | traceveil redact --protect skills/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			engine, err := app.engine()
			if err != nil {
				return err
			}
			job := app.job(cmd, paths)
			job.Output, job.Report, job.Quiet = output, report, quiet
			failures, err := job.Run(cmd.Context(), engine)
			switch {
			case errors.As(err, new(batch.PathError)):
				return usageError{err}
			case err == nil && failures > 0:
				return fmt.Errorf("%d of the records or files could not be processed; all else was written", failures)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write to this file or, for several inputs, into this folder (`PATH`)")
	flags.StringVar(&report, "report", "", "write each removal, without its text, to this JSON Lines `FILE`")
	flags.BoolVarP(&quiet, "quiet", "q", false, "print no progress and no summary")
	markPaths(flags, "output", "report")
	return cmd
}
