package main

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/console"
)

func newAuditCommand() *cobra.Command {
	var client consoleClient
	cmd := asGroup(&cobra.Command{Use: "audit", Short: "Check the vault's audit log", Example: "  traceveil audit verify"})
	client.addFlags(cmd.PersistentFlags())
	cmd.AddCommand(&cobra.Command{
		Use:     "verify",
		Short:   "Check the audit log for edits, gaps and a cut-off tail",
		Example: "  traceveil audit verify",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var report audit.Report
			if err := client.call(cmd.Context(), "audit/verify", console.Call{}, &report); err != nil {
				return err
			}
			if report.Problem != "" {
				return fmt.Errorf("the audit log is broken: %s", report.Problem)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "The audit log is whole: %s.\n", english.Plural(report.Entries, "entry", ""))
			return err
		},
	})
	return cmd
}
