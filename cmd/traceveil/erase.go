package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/console"
	"github.com/traceveil/traceveil/internal/plain"
)

func newEraseCommand() *cobra.Command {
	var client consoleClient
	var call console.Call
	cmd := &cobra.Command{
		Use:   "erase ID --reason TEXT",
		Short: "Erase one trace, conversation or record from the vault, for good",
		Long: `Erase one trace, conversation or record from the vault's packs, the review queue and
the copies set aside. Other traces of the same batch stay. What was published, and
what the input still holds, is beyond its reach.`,
		Example: `  traceveil erase 4bf92f3577b34da6a3ce929d0e0e4736 --reason "request 118 from the customer"`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			call.Trace = cmp.Or(append(args, call.Trace)...)
			return client.change(cmd, "erase", "Erased", call)
		},
	}
	client.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&call.Trace, "trace", "", "the `ID`, in place of the argument")
	cmd.Flags().StringVar(&call.Reason, "reason", "", "the `TEXT` that says why, for the audit log")
	return cmd
}

// change makes a call that acts on many records, and reports on it.
func (c *consoleClient) change(cmd *cobra.Command, name, verb string, call console.Call) error {
	var outcome access.Outcome
	if err := c.call(cmd.Context(), name, call, &outcome); err != nil {
		return err
	}
	if outcome.Records == 0 || len(outcome.Damaged) > 0 {
		return errors.New(plain.Line(outcome.Summary(verb)))
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), outcome.Summary(verb))
	return err
}
