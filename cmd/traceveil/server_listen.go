package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/rs/zerolog"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/pipeline/listener"
)

type listenSettings struct {
	http, grpc        string
	certFile, keyFile string
	tokens            []string
	insecure          bool
}

func (s *listenSettings) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.http, "listen", "", "serve OTLP, /v1/redact, health and metrics at this `ADDRESS` (default: "+defaultListen+", or none with --from)")
	flags.StringVar(&s.grpc, "grpc", "", "also listen at this `ADDRESS`, such as 127.0.0.1:4317, for OTLP over gRPC")
	flags.StringVar(&s.certFile, "tls-cert", "", "serve TLS with the certificate in this `FILE`")
	flags.StringVar(&s.keyFile, "tls-key", "", "the key `FILE` of --tls-cert")
	flags.StringArrayVar(&s.tokens, "auth-token", nil, "a bearer `TOKEN` that clients must send, or a Langfuse PUBLIC:SECRET pair; prefer TRACEVEIL_AUTH_TOKEN")
	flags.BoolVar(&s.insecure, "insecure", false, "listen beyond loopback without TLS or without a token")
}

func (s *listenSettings) addresses() []string {
	return slices.DeleteFunc([]string{s.http, s.grpc}, func(address string) bool { return address == "" })
}

// security returns the TLS configuration, if any, once the addresses are safe with it.
func (s *listenSettings) security() (config *tls.Config, err error) {
	if s.certFile != "" || s.keyFile != "" {
		if config, err = listener.TLS(s.certFile, s.keyFile); err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	}
	if slices.Contains(s.tokens, "") {
		return nil, errors.New("--auth-token is empty")
	}
	for _, address := range s.addresses() {
		if !isAddress(address) {
			return nil, fmt.Errorf("%q is not an address such as %s", address, defaultListen)
		}
		if !connect.IsLoopback(address) && !s.insecure && (config == nil || len(s.tokens) == 0) {
			return nil, fmt.Errorf("%s can be reached from other machines, so it needs --tls-cert, --tls-key and --auth-token; --insecure waives that", address)
		}
	}
	return config, nil
}

// serve binds every address, and then serves each in the group until ctx ends.
func (s *listenSettings) serve(ctx context.Context, group *errgroup.Group, handler http.Handler, config *tls.Config, log zerolog.Logger) error {
	for _, address := range s.addresses() {
		l, err := net.Listen("tcp", address)
		if err != nil {
			return err
		}
		log.Info().Str("url", scheme(config)+l.Addr().String()).Msg("listening")
		group.Go(func() error { return listener.Serve(ctx, l, handler, config) })
	}
	return nil
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	return err == nil
}

func scheme(config *tls.Config) string {
	if config == nil {
		return "http://"
	}
	return "https://"
}
