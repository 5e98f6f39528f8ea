package main

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/pipeline/files"
	"github.com/traceveil/traceveil/pipeline/kafka"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/pipeline/service"
)

const defaultListen = "127.0.0.1:4318"

// serverSettings are the flags that run, gateway, console and check share.
type serverSettings struct {
	from, review     string
	to, headers      []string
	consoleURL, name string
	registered       string
	streamWait       time.Duration
	connect          connect.Options
	vault            vaultSettings
	listen           listenSettings
	console          consoleSettings
}

func (s *serverSettings) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.from, "from", "", "read from this `URL`: kafka://broker/topic, a file, a folder or - (default: OTLP on --listen)")
	flags.StringArrayVar(&s.to, "to", nil, "publish to this `URL`: kafka://broker/topic, an OTLP endpoint, a file or - (the default); repeat it, each with its own ?level=")
	flags.StringArrayVar(&s.headers, "header", nil, "`NAME=VALUE` to send to the OTLP destination")
	flags.StringVar(&s.review, "review", "", "also publish flagged records, with their reasons, to this `URL`")
	flags.StringVar(&s.consoleURL, "console-url", "", "the console's `URL`, for the link that a changed span carries")
	flags.StringVar(&s.registered, "registered-skills", "", "the `FOLDER` in which the console keeps the skills that were registered in it (default: skills in --data)")
	flags.StringVar(&s.name, "name", "", "the `NAME` under which this worker's listener saves what it learns (default: the host name)")
	flags.DurationVar(&s.streamWait, "stream-wait", 30*time.Second, "the `TIME` for which a record waits for the rest of a streamed value before it is withheld")
	flags.StringVar(&s.connect.CA, "ca", "", "also trust the certificates in this `FILE` when connecting")
	flags.StringVar(&s.connect.ClientCert, "client-cert", "", "present the certificate in this `FILE` when connecting")
	flags.StringVar(&s.connect.ClientKey, "client-key", "", "the key `FILE` of --client-cert")
	flags.StringVar(&s.connect.KafkaUser, "kafka-user", "", "the SASL user `NAME`")
	flags.StringVar(&s.connect.KafkaPassword, "kafka-password", "", "the SASL `PASSWORD`; prefer TRACEVEIL_KAFKA_PASSWORD")
	s.vault.addFlags(flags)
	s.listen.addFlags(flags)
	s.console.addFlags(flags)
	markPaths(flags, "from", "to", "review", "vault", "registered-skills", "ca", "client-cert", "client-key", "tls-cert", "tls-key", "vault-key", "state-key")
}

// ends are the opened input and destinations. Nothing has been connected to yet.
type ends struct {
	input        *connect.Input // nil without --from
	destinations []connect.Destination
	review       *connect.Destination
}

func (s *serverSettings) openEnds(cmd *cobra.Command, app *app) (e ends, err error) {
	if console, err := url.Parse(s.consoleURL); s.consoleURL != "" && (err != nil || console.Host == "" || console.User != nil) {
		return e, errors.New("--console-url must look like https://console.example.com")
	}
	if err := s.openDestinations(cmd, &e); err != nil || s.from == "" {
		return e, err
	}
	skip := append(app.ownFiles(), s.vault.data, s.vault.url)
	for _, d := range e.outputs() {
		skip = append(skip, d.Path, files.Ledger(d.Path))
	}
	input, err := s.connect.Input(s.from, cmd.InOrStdin(), skip, app.log)
	if err != nil {
		return e, fmt.Errorf("--from %w", err)
	}
	for _, d := range e.outputs() {
		if d.Feeds(input) {
			return e, fmt.Errorf("%s is both the input and a destination", d.Name)
		}
	}
	e.input = &input
	return e, nil
}

func (s *serverSettings) openDestinations(cmd *cobra.Command, e *ends) error {
	defaults := connect.Defaults{Stdout: cmd.OutOrStdout(), Headers: s.headers}
	if s.from == "" { // clients choose their encoding, and a topic should have just one
		defaults.Encoding = kafka.OTLPProto
	}
	to, exporters := rejoinBrokers(s.to), 0
	if len(to) == 0 {
		to = []string{"-"}
	}
	for _, text := range to {
		d, err := s.connect.Destination(text, defaults)
		if err != nil {
			return fmt.Errorf("--to %w", err)
		}
		if _, ok := d.Sink.(*otlp.Exporter); ok && !strings.Contains(text, "headers-env=") {
			exporters++
		}
		if slices.ContainsFunc(e.destinations, func(other connect.Destination) bool { return other.Name == d.Name }) {
			d.Name += fmt.Sprint("#", len(e.destinations)+1)
		}
		e.destinations = append(e.destinations, d)
	}
	if len(s.headers) > 0 && exporters != 1 {
		return errors.New("--header needs exactly one OTLP destination; give each of several its own ?headers-env=VARIABLE")
	}
	if s.review == "" {
		return nil
	}
	review, err := s.connect.Destination(s.review, connect.Defaults{Stdout: cmd.OutOrStdout()})
	if err != nil {
		return fmt.Errorf("--review %w", err)
	}
	e.review = &review
	return nil
}

// rejoinBrokers undoes the split of kafka://one,two/topic, which TRACEVEIL_TO gets
// like any list in a variable.
func rejoinBrokers(parts []string) (urls []string) {
	for _, part := range parts {
		if last := len(urls) - 1; last >= 0 && strings.HasPrefix(urls[last], "kafka://") && strings.Count(urls[last], "/") == 2 {
			urls[last] += "," + part
		} else {
			urls = append(urls, part)
		}
	}
	return urls
}

func (e ends) outputs() []connect.Destination {
	if e.review == nil {
		return e.destinations
	}
	return append(slices.Clip(e.destinations), *e.review)
}

func (e ends) addTo(cfg *service.Config) {
	for _, d := range e.destinations {
		exporter, ok := d.Sink.(*otlp.Exporter)
		cfg.Destinations = append(cfg.Destinations, service.Destination{Name: d.Name, Level: d.Level, Sink: d.Sink, Relays: ok && exporter.Relays()})
	}
	if e.review != nil {
		cfg.Review = e.review.Sink
	}
}
