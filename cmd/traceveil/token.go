package main

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/console"
	"github.com/traceveil/traceveil/internal/plain"
)

func newTokenCommand(app *app) *cobra.Command {
	client := new(consoleClient)
	cmd := asGroup(&cobra.Command{
		Use:     "token",
		Short:   "Issue, list, approve and revoke the tokens that open a trace in the vault",
		Example: `  traceveil token issue --trace 4bf92f3577b34da6a3ce929d0e0e4736 --reason "INC-212"`,
	})
	client.addFlags(cmd.PersistentFlags())
	cmd.AddCommand(
		newIssueCommand(app, client),
		newListCommand(client),
		newChangeCommand(client, "approve", "Approve a token that someone else asked for"),
		newChangeCommand(client, "revoke", "End a token at once"),
	)
	return cmd
}

func newIssueCommand(app *app, client *consoleClient) *cobra.Command {
	var call console.Call
	cmd := &cobra.Command{
		Use:   "issue --trace ID --reason TEXT",
		Short: "Print a token that opens one trace for a short time",
		Long: `Print a token that opens one trace for a short time.

It shows the trace at level low: with prompts and reasoning, and without secrets,
personal data and protected skills. With --level none it gives the raw bytes.`,
		Example: `  token=$(traceveil token issue --trace 4bf92f3577b34da6a3ce929d0e0e4736 --reason "INC-212: wrong refund")
  traceveil reveal --token "$token"`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := need(cmd, "trace", "reason"); err != nil {
				return err
			}
			if cmd.Flags().Changed("level") { // the config's level is the pipeline's, not a token's
				call.Level = app.level
			}
			var issued console.Issued
			if err := client.call(cmd.Context(), "tokens/issue", call, &issued); err != nil {
				return err
			}
			if issued.Absent {
				fmt.Fprintln(cmd.ErrOrStderr(), "The vault has no such trace so far. An id must be given in full.")
			}
			if issued.Pending {
				fmt.Fprintf(cmd.ErrOrStderr(), "Token %s works once a second person has approved it in the console.\n", issued.ID())
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), issued.Secret)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&call.Trace, "trace", "", "the trace, conversation or record `ID`")
	flags.StringVar(&call.Reason, "reason", "", "the `TEXT` that says why, for the audit log")
	flags.StringVar(&call.Holder, "holder", "", "the `NAME` of whom it is for (default: the local admin)")
	flags.DurationVar(&call.TTL, "ttl", access.DefaultTTL, "the `TIME` for which it lasts")
	flags.BoolVar(&call.Skills, "skills", false, "also show protected skills")
	return cmd
}

func newListCommand(client *consoleClient) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List tokens, newest first",
		Example: "  traceveil token list",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var tokens []access.Token
			if err := client.call(cmd.Context(), "tokens/list", console.Call{}, &tokens); err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ID\tSTATUS\tTRACE\tLEVEL\tSKILLS\tHOLDER\tEXPIRES\tREASON")
			for _, t := range tokens {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%t\t%s\t%s\t%s\n", t.ID(), t.Status(time.Now()), plain.Line(t.Trace), t.Level, t.Skills,
					plain.Line(t.Holder), t.Expires.Format(time.RFC3339), plain.Line(t.Reason))
			}
			return table.Flush()
		},
	}
}

func newChangeCommand(client *consoleClient, verb, short string) *cobra.Command {
	var call console.Call
	cmd := &cobra.Command{
		Use:     verb + " TOKEN|ID",
		Short:   short,
		Example: "  traceveil token " + verb + ` "$token"`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if call.Token = cmp.Or(append(args, call.Token)...); call.Token == "" {
				return usageError{errors.New("give the token, or its id from `traceveil token list`")}
			}
			var token access.Token
			if err := client.call(cmd.Context(), "tokens/"+verb, call, &token); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Token %s is %s.\n", token.ID(), token.Status(time.Now()))
			return nil
		},
	}
	cmd.Flags().StringVar(&call.Token, "token", "", "the `TOKEN`, in place of the argument")
	return cmd
}
