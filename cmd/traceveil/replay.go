package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/console"
)

func newReplayCommand() *cobra.Command {
	var client consoleClient
	var call console.Call
	var since, until string
	cmd := &cobra.Command{
		Use:   "replay --since TIME [--until TIME] --reason TEXT",
		Short: "Publish a stretch of the vault again, under the current policy",
		Long: `Put the raw records that were sealed in a stretch of time through the console's
current rules and policy, and publish them under their original ids. A record that
a reviewer kept back stays back.

A time is RFC 3339, or a duration that counts back from now.`,
		Example: `  traceveil replay --since 3h --reason "the order-id rule took too much"`,
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var errSince, errUntil error
			call.Since, errSince = parseTime("--since", since)
			call.Until, errUntil = parseTime("--until", until)
			if err := errors.Join(errSince, errUntil); err != nil {
				return usageError{err}
			}
			return client.change(cmd, "replay", "Replayed", call)
		},
	}
	client.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&since, "since", "", "the `TIME` to begin at")
	cmd.Flags().StringVar(&until, "until", "0s", "the `TIME` to end before")
	cmd.Flags().StringVar(&call.Reason, "reason", "", "the `TEXT` that says why, for the audit log")
	return cmd
}

func parseTime(flag, text string) (time.Time, error) {
	if ago, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(-ago), nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, fmt.Errorf("%s takes a time such as 2027-01-02T09:30:00Z, or a duration such as 3h", flag)
	}
	return t, nil
}
