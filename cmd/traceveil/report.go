package main

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/batch"
	"github.com/traceveil/traceveil/internal/plain"
)

// reportOutput is where scan and gate put their reports.
type reportOutput struct {
	json bool
	html string
}

type writableReport interface {
	WriteText(io.Writer) error
	WriteHTML(io.Writer) error
}

func (o *reportOutput) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print the report as JSON")
	cmd.Flags().StringVar(&o.html, "html", "", "also write the report to this self-contained `FILE`")
	markPaths(cmd.Flags(), "html")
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
