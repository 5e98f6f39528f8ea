package main

import (
	"cmp"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/pipeline/listener"
)

// memoryLimit is where the garbage collector starts to work harder, unless GOMEMLIMIT says
// otherwise. The service's own budgets keep live memory well below it.
const memoryLimit = 256 << 20

func newRunCommand(app *app) *cobra.Command {
	var settings serverSettings
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the service: seal raw records in the vault, and publish them sanitized",
		Long: `Run the service: seal raw records in the vault, and publish them sanitized.

With no flags it receives OTLP on ` + defaultListen + `, seals to a local vault,
prints sanitized records and serves the console on ` + defaultConsole + `.
docs/operations.md describes every URL and its options.`,
		Example: `  traceveil run --to http://localhost:6006
  traceveil run --from kafka://broker/raw --to kafka://broker/sanitized \
    --vault s3://minio:9000/traceveil --vault-key .traceveil/keys/vault.pub`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return settings.run(cmd, app) },
	}
	settings.addFlags(cmd.Flags())
	return cmd
}

func (s *serverSettings) run(cmd *cobra.Command, app *app) error {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
	defer app.becomeServer(cmd)()

	if s.from == "" {
		s.listen.http = cmp.Or(s.listen.http, defaultListen)
	}
	srv, err := s.open(cmd, app)
	if err != nil {
		return err
	}
	defer s.console.close()
	wait, err := srv.start(cmd.Context(), listener.Handler(listener.Config{Service: srv.Service, Tokens: s.listen.tokens, Log: app.log}))
	if err != nil {
		return err
	}
	return wait()
}
