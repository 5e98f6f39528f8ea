package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/internal/registry"
	"github.com/traceveil/traceveil/pipeline/service"
)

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

// A server is the service with what it is connected to. Run, gateway and console are each
// one, and differ in what they serve on --listen.
type server struct {
	*service.Service
	ends
	settings *serverSettings
	app      *app
	vault    sealing
	tls      *tls.Config

	hasSkills func() // says that the engine has the registered skills
	stale     bool   // it lacks some that were fetched
}

// open checks the settings and takes the console's address, but connects to nothing.
// If it succeeds, the caller must close the console.
func (s *serverSettings) open(cmd *cobra.Command, app *app) (_ *server, err error) {
	srv := &server{settings: s, app: app}
	if srv.tls, err = s.listen.security(); err != nil {
		return nil, usageError{err}
	}
	if err := s.console.bind(s, srv.tls, app.log); err != nil {
		return nil, err
	}
	if err := srv.makeService(cmd); err != nil {
		s.console.close()
		return nil, usageError{err}
	}
	return srv, nil
}

func (srv *server) makeService(cmd *cobra.Command) (err error) {
	s, app := srv.settings, srv.app
	if srv.ends, err = s.openEnds(cmd, app); err != nil {
		return err
	}
	if srv.vault, err = s.vault.open(s.connect); err != nil {
		return err
	}
	cfg := service.Config{
		Sealer: srv.vault.sealer, Key: srv.vault.key, Console: strings.TrimSuffix(s.consoleURL, "/"),
		Name: cmp.Or(s.name, "local"), StreamWait: s.streamWait, Log: app.log,
	}
	if host, _ := os.Hostname(); srv.vault.Remote {
		cfg.Name = cmp.Or(s.name, host, cfg.Name)
	}
	app.key, app.registry = srv.vault.key.Derive("engine"), &registry.Registry{
		Store: srv.vault.Store, Key: srv.vault.key,
		Dir: cmp.Or(s.registered, filepath.Join(s.vault.data, "skills")), Copies: filepath.Join(s.vault.data, "fetched-skills", srv.vault.id()),
	}
	complete := make(chan struct{})
	if cfg.Complete, srv.hasSkills = complete, sync.OnceFunc(func() { close(complete) }); app.registry.Known() {
		srv.hasSkills() // as well as a process that ran on through an outage of the vault
	}
	if cfg.Engine, err = app.engine(); err != nil {
		return err
	}
	srv.addTo(&cfg)
	srv.Service = service.New(cfg)
	return nil
}

// start serves handler and the console, and sets the service to work. All stop when ctx or
// the input ends, or when one of them fails; wait returns after that.
func (srv *server) start(ctx context.Context, handler http.Handler) (wait func() error, err error) {
	ctx, finish := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	if err = srv.settings.listen.serve(ctx, group, handler, srv.tls, srv.app.log); err == nil {
		err = srv.settings.console.start(ctx, group, srv)
	}
	if err != nil {
		finish()
		return nil, err
	}
	group.Go(func() error {
		defer finish()
		return srv.work(ctx)
	})
	return group.Wait, nil
}

// work returns when the input ends or ctx does.
func (srv *server) work(ctx context.Context) error {
	s, app := srv.settings, srv.app
	go srv.Watch(ctx, app.loader(), app.hangUp)
	if err := srv.prepare(ctx); err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // stopped while waiting, with nothing in hand
		}
		return err
	}
	srv.Start()
	go srv.FollowErasures(ctx, len(s.listen.addresses()) > 0)
	defer srv.vault.expire(ctx, s.console.socket != nil, app.log)()
	app.log.Info().Str("policy", srv.Engine().Version()).Str("redaction", string(srv.Engine().Level())).Str("vault", srv.vault.Name).Msg("ready")
	if srv.input == nil {
		<-ctx.Done()
		return nil
	}
	err := srv.input.Run(ctx, srv.Service)
	if ctx.Err() == nil && srv.Refused() > 0 {
		err = errors.Join(err, fmt.Errorf("%d records could not be processed, and left notices", srv.Refused()))
	}
	return err
}

func (srv *server) prepare(ctx context.Context) error {
	if err := srv.Await(ctx, "vault", srv.vault.prepare); err != nil {
		return err
	}
	if err := srv.Await(ctx, "vault", srv.fetchSkills); err != nil {
		return err
	}
	go srv.followSkills(ctx)
	for _, d := range srv.outputs() {
		if err := srv.Await(ctx, d.Name, d.Prepare); err != nil {
			return err
		}
	}
	if srv.input == nil {
		return nil
	}
	return srv.Await(ctx, "source", srv.input.Prepare)
}
