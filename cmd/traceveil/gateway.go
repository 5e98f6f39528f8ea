package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/gateway"
	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/pipeline/service"
)

const defaultGatewayListen = "127.0.0.1:4319"

type gatewaySettings struct {
	serverSettings
	upstream, upstreamKey string
	public                bool
}

func newGatewayCommand(app *app) *cobra.Command {
	var s gatewaySettings
	cmd := &cobra.Command{
		Use:   "gateway --upstream URL",
		Short: "Guard live traffic to a model or an agent",
		Long: `Gateway is a proxy for OpenAI chat and Responses and for Anthropic Messages. It removes
credentials, swaps personal data for surrogates and swaps them back in the answer.
Each exchange is sealed in the vault and published as a sanitized trace.

docs/gateway.md describes the guardrails, which are set under gateway: in --config.`,
		Example: `  traceveil gateway --upstream https://api.openai.com
  OPENAI_BASE_URL=http://` + defaultGatewayListen + `/v1 python agent.py`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.run(cmd, app) },
	}
	flags := cmd.Flags()
	s.addFlags(flags)
	flags.StringVar(&s.upstream, "upstream", "", "the base `URL` of the model or agent, without /v1")
	flags.StringVar(&s.upstreamKey, "upstream-key", "", "send this API `KEY` in place of the caller's; prefer TRACEVEIL_UPSTREAM_KEY")
	flags.BoolVar(&s.public, "public", false, "the upstream is an agent: show its callers only its answers")
	flags.Lookup("listen").Usage = "serve at this `ADDRESS` (default: " + defaultGatewayListen + ")"
	flags.Lookup("auth-token").Usage = "a `TOKEN` that a caller sends as its API key; prefer TRACEVEIL_AUTH_TOKEN, or gateway.callers"
	for _, name := range []string{"from", "grpc", "stream-wait"} {
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

func (s *gatewaySettings) run(cmd *cobra.Command, app *app) error {
	defer app.becomeServer(cmd)()

	options, err := s.options(cmd, app)
	if err != nil {
		return usageError{err}
	}
	srv, err := s.open(cmd, app)
	if err != nil {
		return err
	}
	defer s.console.close()
	spool := filepath.Join(s.vault.data, "spool")
	if options.Spool, err = gateway.OpenSpool(cmd.Context(), spool, s.upstream, srv.vault.key, app.log); err != nil {
		return fmt.Errorf("the gateway needs to write in --data: %w", err)
	}
	options.Engine, options.AwaitEngine = srv.Engine, srv.AwaitEngine
	options.Key, options.Approvals = srv.vault.key.Derive("gateway"), approval.NewDesk(srv.vault.Store, srv.vault.key)
	g, err := gateway.New(options)
	if err != nil {
		return usageError{err}
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	wait, err := srv.start(ctx, g)
	if err != nil {
		return err
	}
	go g.Expire(ctx)
	stop := options.Spool.Start(srv.Ship)
	defer stop(service.DrainTime)
	return wait()
}

// options reads the gateway's own settings, and sets aside those of `run` that a shared config file may hold.
func (s *gatewaySettings) options(cmd *cobra.Command, app *app) (o gateway.Options, err error) {
	file, err := app.configure(cmd.Flags())
	if err != nil {
		return o, err
	}
	if s.upstream == "" {
		return o, errors.New("--upstream is needed, such as https://api.openai.com")
	}
	o = gateway.Options{
		Config: file.Gateway, Upstream: s.upstream, UpstreamKey: s.upstreamKey, Dir: filepath.Join(s.vault.data, "surrogates"), Log: app.log,
	}
	o.Config.Public = o.Config.Public || s.public
	host, _ := os.Hostname()
	s.from, s.listen.grpc, s.name = "", "", cmp.Or(s.name, host)+"-gateway"
	if !cmd.Flags().Changed("listen") {
		s.listen.http = cmp.Or(o.Config.Listen, s.listen.http, defaultGatewayListen)
	}
	for i, token := range s.listen.tokens {
		o.Config.Callers = append(o.Config.Callers, gateway.Account{Caller: gateway.Caller{Name: fmt.Sprint("token-", i+1)}, Token: token})
	}
	for _, account := range file.Gateway.Callers {
		s.listen.tokens = append(s.listen.tokens, cmp.Or(account.TokenEnv, "unset")) // only whether there are any counts
	}
	tlsConfig, err := s.connect.TLS()
	o.Transport = gateway.NewTransport(tlsConfig)
	return o, err
}
