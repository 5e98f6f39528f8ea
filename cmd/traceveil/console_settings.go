package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/rs/zerolog"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/catalog"
	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/internal/console"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/internal/walk"
	"github.com/traceveil/traceveil/pipeline/listener"
	"github.com/traceveil/traceveil/policies"
)

const (
	defaultConsole = "127.0.0.1:4320"
	consoleOff     = "off"

	// The files in --data that tell the other commands where the console is, and let them in.
	urlFile    = "console/url"
	secretFile = "console/" + walk.AdminSecret
)

// consoleSettings are the console's flags, and the socket they lead to.
type consoleSettings struct {
	address, privateKey        string
	policies                   []string
	oidc                       console.OIDC
	viewers, reviewers, admins []string

	socket        net.Listener // nil if there is no console
	cannotPublish bool         // it runs alone, and was not given the workers' --to
}

func addPrivateKeyFlag(flags *pflag.FlagSet, file *string) {
	flags.StringVar(file, "private-key", "", "the `FILE` of the vault's private keys, newest first (default: keys/vault.key in --data)")
	markPaths(flags, "private-key")
}

func privateKeyFile(flag, data string) string {
	return cmp.Or(flag, filepath.Join(data, vault.KeysFolder, vault.PrivateKeyFile))
}

func (c *consoleSettings) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.address, "console", "", "serve the console at this `ADDRESS`, or off (default: "+defaultConsole+"; in run, only with the default vault)")
	addPrivateKeyFlag(flags, &c.privateKey)
	flags.StringArrayVar(&c.policies, "access-policy", nil, "Rego `FILE` or folder to layer on the default access policy")
	flags.StringVar(&c.oidc.Issuer, "oidc-issuer", "", "sign people in with the OIDC provider at this `URL`")
	flags.StringVar(&c.oidc.ClientID, "oidc-client-id", "", "the console's `ID` at the provider")
	flags.StringVar(&c.oidc.ClientSecret, "oidc-client-secret", "", "the console's `SECRET` at the provider; prefer TRACEVEIL_OIDC_CLIENT_SECRET")
	flags.StringArrayVar(&c.oidc.Scopes, "oidc-scope", nil, "a `SCOPE` to ask for besides openid and email, such as groups")
	flags.StringVar(&c.oidc.GroupsClaim, "oidc-groups-claim", "groups", "the ID token's `CLAIM` that lists groups")
	flags.StringArrayVar(&c.viewers, "viewer-group", nil, "a `GROUP` whose members are viewers")
	flags.StringArrayVar(&c.reviewers, "reviewer-group", nil, "a `GROUP` whose members are reviewers")
	flags.StringArrayVar(&c.admins, "admin-group", nil, "a `GROUP` whose members are admins")
	markPaths(flags, "access-policy")
}

// bind takes the console's address, if there is to be a console, and makes that the
// default --console-url. A console that was not asked for gives way to whatever has its port.
func (c *consoleSettings) bind(s *serverSettings, tlsConfig *tls.Config, log zerolog.Logger) (err error) {
	staysUp := s.from == "" || strings.Contains(s.from, "://")
	if c.address == consoleOff || c.address == "" && (!staysUp || s.vault.url != "" || len(s.vault.publicKeys) > 0) {
		return nil
	}
	address := cmp.Or(c.address, defaultConsole)
	if err := c.check(address, tlsConfig != nil || s.listen.insecure); err != nil {
		return usageError{err}
	}
	if c.socket, err = net.Listen("tcp", address); err != nil && c.address == "" {
		log.Warn().Err(err).Msg("running without a console; give --console another address")
		return nil
	}
	if err != nil {
		return fmt.Errorf("--console: %w", err)
	}
	s.consoleURL = strings.TrimSuffix(cmp.Or(s.consoleURL, socketURL(c.socket, tlsConfig)), "/")
	return nil
}

func (c *consoleSettings) check(address string, mayBeRemote bool) error {
	switch groups := len(c.viewers) + len(c.reviewers) + len(c.admins); {
	case !isAddress(address):
		return fmt.Errorf("--console takes an address such as %s, or off", defaultConsole)
	case !connect.IsLoopback(address) && !mayBeRemote:
		return fmt.Errorf("%s can be reached from other machines, so it needs --tls-cert and --tls-key; --insecure waives that", address)
	case c.oidc.Issuer != "" && (c.oidc.ClientID == "" || groups == 0):
		return errors.New("--oidc-issuer needs --oidc-client-id, and one of --viewer-group, --reviewer-group and --admin-group")
	case c.oidc.Issuer == "" && (c.oidc.ClientID != "" || groups > 0):
		return errors.New("groups and --oidc-client-id need --oidc-issuer")
	}
	return nil
}

// socketURL is how this machine reaches the socket.
func socketURL(socket net.Listener, tlsConfig *tls.Config) string {
	return scheme(tlsConfig) + reachable(socket.Addr().String())
}

// reachable turns an address that means every interface into one on loopback.
func reachable(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return "127.0.0.1:" + port
	}
	return address
}

func (c *consoleSettings) close() {
	if c.socket != nil {
		_ = c.socket.Close()
	}
}

func (c *consoleSettings) identities(data string) ([]age.Identity, error) {
	identities, err := vault.ReadPrivateKeys(privateKeyFile(c.privateKey, data))
	if err != nil {
		return nil, fmt.Errorf("the console needs the vault's --private-key: %w", err)
	}
	return identities, nil
}

// start serves the console in the group, once the vault can be read.
func (c *consoleSettings) start(ctx context.Context, group *errgroup.Group, srv *server) (err error) {
	if c.socket == nil {
		return nil
	}
	s := srv.settings
	cfg := access.Config{
		Store: srv.vault.Store, Key: srv.vault.key, Skills: srv.app.registry, Retention: s.vault.retention, Yields: !s.vault.retentionGiven,
		Service: srv.Service, Publishes: !c.cannotPublish, Log: srv.app.log, Now: time.Now,
		Dir: filepath.Join(s.vault.data, "console", "local"),
	}
	if srv.vault.Remote { // what is kept here is of one vault only
		cfg.Dir = filepath.Join(s.vault.data, "console", srv.vault.id())
	}
	if cfg.Identities, err = c.identities(s.vault.data); err != nil {
		return usageError{err}
	}
	if cfg.Policy, err = policies.LoadAccess(c.policies...); err != nil {
		return usageError{err}
	}
	if cfg.Recipients, err = s.vault.recipients(); err != nil {
		return err
	}
	group.Go(func() error {
		defer c.close()
		err := c.serve(ctx, srv, cfg)
		if c.address == "" && errors.Is(err, catalog.ErrBusy) || ctx.Err() != nil {
			return nil
		}
		return err
	})
	return nil
}

func (c *consoleSettings) serve(ctx context.Context, srv *server, cfg access.Config) error {
	s := srv.settings
	if err := srv.Await(ctx, "vault", srv.vault.Prepare); err != nil {
		return err
	}
	keeper, err := access.Open(ctx, cfg)
	if err != nil {
		return err
	}
	defer keeper.Close()
	if err := srv.AwaitEngine(ctx); err != nil {
		return err
	}
	secret, err := announce(ctx, s.vault.data, socketURL(c.socket, srv.tls))
	if err != nil {
		return err
	}
	c.oidc.Client = &http.Client{Timeout: 15 * time.Second}
	c.oidc.Groups = map[string][]string{access.Viewer: c.viewers, access.Reviewer: c.reviewers, access.Admin: c.admins}
	handler := console.New(console.Config{Keeper: keeper, URL: s.consoleURL, AdminSecret: secret, OIDC: c.oidc, Log: cfg.Log})
	if c.logsLink(c.socket.Addr().String()) {
		cfg.Log.Info().Str("link", handler.Link()).Msg("the console is up; this link signs you in once")
	} else {
		cfg.Log.Info().Str("link", s.consoleURL).Msg("the console is up; sign in by OIDC if it is set, or else by `traceveil console link`")
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { keeper.Tend(ctx); return nil })
	group.Go(func() error { return listener.Serve(ctx, c.socket, handler, srv.tls) })
	return group.Wait()
}

// logsLink is false beyond loopback, since a server's log has more readers than its vault should.
func (c *consoleSettings) logsLink(address string) bool {
	return c.oidc.Issuer == "" && connect.IsLoopback(address)
}

// announce writes the console's URL, and returns the admin's credential, which it makes once.
func announce(ctx context.Context, data, url string) (secret string, err error) {
	folder, err := vault.OpenFolder(data)
	if err != nil {
		return "", err
	}
	if secret, err = readLine(filepath.Join(data, secretFile)); err != nil || secret == "" {
		secret = rand.Text()
	}
	return secret, errors.Join(
		folder.Put(ctx, "console/.gitignore", []byte("*\n")),
		folder.Put(ctx, secretFile, []byte(secret+"\n")),
		folder.Put(ctx, urlFile, []byte(url+"\n")),
	)
}

func readLine(file string) (string, error) {
	text, err := os.ReadFile(file)
	return strings.Trim(string(text), "\ufeff \t\r\n"), err
}
