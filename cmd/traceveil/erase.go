package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/console"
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
			if call.Trace = cmp.Or(append(args, call.Trace)...); call.Trace == "" {
				return usageError{errors.New("give the id of the trace, conversation or record to erase")}
			}
			return client.change(cmd, "erase", "Erased", call)
		},
	}
	client.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&call.Trace, "trace", "", "the `ID`, in place of the argument")
	cmd.Flags().StringVar(&call.Reason, "reason", "", "the `TEXT` that says why, for the audit log")
	return cmd
}
