package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/console"
)

func newRevealCommand() *cobra.Command {
	var client consoleClient
	var token, id string
	var exact bool
	cmd := &cobra.Command{
		Use:   "reveal [ID] --token TOKEN",
		Short: "Print the trace that a token opens",
		Long: `Print the trace that a token opens: its records in order, with OTLP protobuf as JSON.
An ID, if given, must be the token's. On a terminal, control characters are spelt out.`,
		Example: `  TRACEVEIL_TOKEN=$(traceveil token issue --trace 4bf92f3577b34da6a3ce929d0e0e4736 --reason "INC-212") traceveil reveal`,
		Args:    cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, arg := range args {
				if strings.HasPrefix(arg, access.TokenPrefix) { // so that it is not logged as an id
					token = arg
				} else {
					id = arg
				}
			}
			if token = strings.TrimSpace(token); token == "" {
				return usageError{errors.New("give --token, or set TRACEVEIL_TOKEN; `traceveil token issue` makes one")}
			}
			path := "/api/v1/traces/" + url.PathEscape(id)
			if exact {
				path += "?exact"
			}
			response, err := client.send(cmd.Context(), http.MethodGet, path, token, nil)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if err := printTrace(cmd.OutOrStdout(), response.Body); err != nil {
				return err
			}
			if damaged := response.Header.Values(console.DamagedHeader); len(damaged) > 0 {
				return fmt.Errorf("part of the trace is missing; these packs are damaged: %q", damaged)
			}
			return nil
		},
	}
	client.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&token, "token", "", "the `TOKEN`; prefer TRACEVEIL_TOKEN")
	cmd.Flags().StringVar(&id, "trace", "", "the `ID`, in place of the argument")
	cmd.Flags().BoolVar(&exact, "exact", false, "join the records as they are: convert nothing, and add no newlines")
	return cmd
}

func printTrace(w io.Writer, trace io.Reader) error {
	if !isTerminal(w) {
		_, err := io.Copy(w, trace)
		return err
	}
	text, err := io.ReadAll(trace)
	if err == nil {
		_, err = io.WriteString(w, spellControls(string(text)))
	}
	return err
}

// spellControls writes as JSON escapes the characters that would steer a terminal.
func spellControls(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
