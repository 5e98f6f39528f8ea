package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/pipeline/listener"
	"github.com/traceveil/traceveil/pipeline/service"
)

// memoryLimit is where the garbage collector starts to work harder, unless GOMEMLIMIT says
// otherwise. The service's own budgets keep live memory well below it.
const memoryLimit = 256 << 20

func newRunCommand(app *app) *cobra.Command {
	var settings runSettings
	var console consoleSettings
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
		RunE: func(cmd *cobra.Command, _ []string) error { return settings.run(cmd, app, &console) },
	}
	settings.addFlags(cmd.Flags())
	console.addFlags(cmd.Flags())
	return cmd
}

func (s *runSettings) run(cmd *cobra.Command, app *app, console *consoleSettings) error {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
	defer app.becomeServer(cmd)()

	if s.from == "" {
		s.listen.http = cmp.Or(s.listen.http, defaultListen)
	}
	tlsConfig, err := s.listen.security()
	if err != nil {
		return usageError{err}
	}
	if err := console.bind(s, app.log); err != nil {
		return err
	}
	defer console.close()
	w, err := s.newWorker(cmd, app, console)
	if err != nil {
		return usageError{err}
	}
	ctx, finish := context.WithCancel(cmd.Context())
	defer finish()
	group, ctx := errgroup.WithContext(ctx)
	handler := listener.Handler(listener.Config{Service: w.Service, Tokens: s.listen.tokens, Log: app.log})
	if err := s.listen.serve(ctx, group, handler, tlsConfig, app.log); err != nil {
		return err
	}
	if err := console.start(ctx, group, s, w, app.log, true); err != nil {
		return err
	}
	group.Go(func() error {
		defer finish()
		return w.work(ctx, app)
	})
	return group.Wait()
}

// becomeServer catches SIGHUP until done is called, and makes the log readable if it goes
// to a terminal.
func (a *app) becomeServer(cmd *cobra.Command) (done func()) {
	if isTerminal(cmd.ErrOrStderr()) {
		a.log = a.log.Output(zerolog.ConsoleWriter{Out: cmd.ErrOrStderr(), TimeFormat: time.TimeOnly})
	}
	a.hangUp = make(chan os.Signal, 1)
	signal.Notify(a.hangUp, syscall.SIGHUP)
	return func() { signal.Stop(a.hangUp) }
}

// A worker is the service with what it is connected to.
type worker struct {
	*service.Service
	ends
	vault      sealing
	listening  bool
	hasConsole bool
}

func (s *runSettings) newWorker(cmd *cobra.Command, app *app, console *consoleSettings) (w worker, err error) {
	if w.ends, err = s.openEnds(cmd, app); err != nil {
		return w, err
	}
	if w.vault, err = s.vault.open(s.connect); err != nil {
		return w, err
	}
	cfg := service.Config{
		Sealer: w.vault.sealer, Key: w.vault.key, Console: strings.TrimSuffix(s.consoleURL, "/"),
		Name: cmp.Or(s.name, "local"), StreamWait: s.streamWait, Log: app.log,
	}
	if host, _ := os.Hostname(); w.vault.Remote {
		cfg.Name = cmp.Or(s.name, host, cfg.Name)
	}
	app.key, app.registered = w.vault.key.Derive("engine"), s.registeredSkills()
	if cfg.Engine, err = app.engine(); err != nil {
		return w, err
	}
	w.addTo(&cfg)
	w.hasConsole = console.socket != nil
	w.Service, w.listening = service.New(cfg), s.listen.http != "" || s.listen.grpc != ""
	return w, nil
}

// work returns when the input ends or ctx does.
func (w worker) work(ctx context.Context, app *app) error {
	go w.Watch(ctx, service.Loader{Load: app.engine, Paths: app.watched}, app.hangUp)
	if err := w.prepare(ctx); err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // stopped while waiting, with nothing in hand
		}
		return err
	}
	w.Start()
	go w.FollowErasures(ctx, w.listening)
	defer w.vault.expire(ctx, w.hasConsole, app.log)()
	app.log.Info().Str("policy", w.Engine().Version()).Str("redaction", string(w.Engine().Level())).Str("vault", w.vault.Name).Msg("ready")
	if w.input == nil {
		<-ctx.Done()
		return nil
	}
	err := w.input.Run(ctx, w.Service)
	if ctx.Err() == nil && w.Refused() > 0 {
		err = errors.Join(err, fmt.Errorf("%d records could not be processed, and left notices", w.Refused()))
	}
	return err
}

func (w worker) prepare(ctx context.Context) error {
	if err := w.Await(ctx, "vault", w.vault.prepare); err != nil {
		return err
	}
	for _, d := range w.outputs() {
		if err := w.Await(ctx, d.Name, d.Prepare); err != nil {
			return err
		}
	}
	if w.input == nil {
		return nil
	}
	return w.Await(ctx, "source", w.input.Prepare)
}

func noArgs(command *cobra.Command, args []string) error {
	if len(args) > 0 { // cobra.NoArgs would quote one, which may be a URL with a password
		return fmt.Errorf("%s takes only flags", command.Name())
	}
	return nil
}
