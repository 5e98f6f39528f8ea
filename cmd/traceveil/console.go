package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/console"
	"github.com/traceveil/traceveil/internal/vault"
)

func newConsoleCommand(app *app) *cobra.Command {
	var settings serverSettings
	cmd := &cobra.Command{
		Use:   "console",
		Short: "Run the console and the vault's API, apart from the workers",
		Long: `Run the console and the vault's API. It is the one process that holds the vault's
private key and writes the audit log, so run exactly one for a vault.

Give it the workers' config. It needs their --to in order to release and replay records.`,
		Example: `  traceveil console
  traceveil console --vault s3://minio:9000/traceveil --private-key vault.key \
    --state-key state.key --to kafka://broker/sanitized`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return settings.runConsole(cmd, app) },
	}
	settings.addFlags(cmd.Flags())
	for _, name := range []string{"from", "listen", "grpc", "auth-token", "name", "stream-wait"} {
		_ = cmd.Flags().MarkHidden(name) // only a worker uses them
	}
	cmd.AddCommand(newLinkCommand(), newRotateCommand())
	return cmd
}

func (s *serverSettings) runConsole(cmd *cobra.Command, app *app) error {
	defer app.becomeServer(cmd)()

	c := &s.console
	s.from, s.listen.http, s.listen.grpc, c.cannotPublish = "", "", "", len(s.to) == 0
	if c.address == "" || c.address == consoleOff {
		c.address = defaultConsole
	}
	if len(s.vault.publicKeys) == 0 && (c.privateKey != "" || strings.Contains(s.vault.url, "://")) {
		identities, err := c.identities(s.vault.data)
		if err != nil {
			return usageError{err}
		}
		s.vault.publicKeys = []string{vault.PublicKey(identities[0])}
	}
	srv, err := s.open(cmd, app)
	if err != nil {
		return err
	}
	defer c.close()
	wait, err := srv.start(cmd.Context(), nil)
	if err != nil {
		return err
	}
	return wait()
}

func newLinkCommand() *cobra.Command {
	var client consoleClient
	cmd := &cobra.Command{
		Use:     "link",
		Short:   "Print a one-time link that signs you in to the running console",
		Example: "  traceveil console link",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var link string
			if err := client.call(cmd.Context(), "link", console.Call{}, &link); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), link)
			return err
		},
	}
	client.addFlags(cmd.Flags())
	return cmd
}

func newRotateCommand() *cobra.Command {
	var data, file string
	cmd := &cobra.Command{
		Use:   "rotate",
		Short: "Make a new vault key, and keep the old ones for reading",
		Long: `Rotate puts a new private key at the top of vault.key, and its public key in place of
the old one in vault.pub beside it. It prints the public key.

Restart the console first, and then give workers the new public key. An old private
key can be deleted from the file once the packs sealed to it have expired.`,
		Example: "  traceveil console rotate --private-key vault.key",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file = privateKeyFile(file, data)
			old, err := vault.ReadPrivateKeys(file)
			if err != nil {
				return usageError{err}
			}
			public, err := vault.Rotate(cmd.Context(), file, old)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "Back the private key file up again. Restart the console, and then the workers with this --vault-key:")
			_, err = fmt.Fprintln(cmd.OutOrStdout(), public)
			return err
		},
	}
	addDataFlag(cmd.Flags(), &data)
	addPrivateKeyFlag(cmd.Flags(), &file)
	return cmd
}
