package connect

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"golang.org/x/net/http/httpguts"

	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/files"
	"github.com/traceveil/traceveil/pipeline/kafka"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

// An Input is an opened --from.
type Input struct {
	Endpoint
	delivery.Input
	at location
}

// Input opens kafka://brokers/topics, a file or folder, or "-" for stdin. Reading a
// folder passes over the paths in skip.
func (o Options) Input(text string, stdin io.Reader, skip []string, log zerolog.Logger) (Input, error) {
	l, err := parse(text)
	if err != nil {
		return Input{}, err
	}
	in := Input{Endpoint: Endpoint{l.name(), nothing, nothing}, at: l}
	switch {
	case l.Scheme == "kafka":
		var group *kafka.Group
		if group, err = o.kafkaGroup(l, log); err == nil {
			in.Input, in.Prepare, in.Check = group, group.Check, group.Check
		}
	case l.Scheme != "":
		err = errors.New("an input is kafka://broker/topic, a path or -; OTLP arrives on --listen")
	case l.Path == "-":
		in.Name, in.Input = "stdin", files.Reader(stdin)
	default:
		in.Input, err = files.Open(l.Path, skip)
	}
	return in, l.finish(err)
}

// A Destination is an opened --to or --review.
type Destination struct {
	Endpoint
	Sink  delivery.Sink
	Level trace.Level // empty unless the URL has one
	Path  string      // of a file
	at    location
	// topics are those it writes to, if it is Kafka.
	topics []string
}

// Defaults are what a destination uses unless its URL says otherwise.
type Defaults struct {
	Stdout   io.Writer
	Headers  []string       // "Name=value" or "Name: value", for OTLP
	Encoding kafka.Encoding // for Kafka
}

// Destination opens kafka://brokers/topic, an OTLP endpoint, a file, or "-" for stdout.
func (o Options) Destination(text string, defaults Defaults) (Destination, error) {
	l, err := parse(text)
	if err != nil {
		return Destination{}, err
	}
	d := Destination{Endpoint: Endpoint{l.name(), nothing, nothing}, at: l}
	if l.options.Has("level") {
		if err := d.Level.UnmarshalText([]byte(l.take("level", ""))); err != nil {
			return d, l.finish(err)
		}
	}
	switch {
	case l.Scheme == "kafka":
		var writer *kafka.Writer
		if writer, d.topics, err = o.kafkaWriter(l, defaults.Encoding); err == nil {
			d.Sink, d.Prepare, d.Check = writer, writer.Create, writer.Check
		}
	case l.Scheme == "http" || l.Scheme == "https":
		var exporter *otlp.Exporter
		if exporter, err = o.exporter(l, defaults.Headers); err == nil {
			d.Sink, d.Check = exporter, exporter.Check
		}
	case l.Scheme != "":
		err = errors.New("a destination is kafka://broker/topic, an http(s) OTLP endpoint, a path or -")
	case l.Path == "-":
		d.Name, d.Sink = "stdout", files.NewWriter(defaults.Stdout)
	default:
		d.Path = l.Path
		d.Sink, err = files.Append(l.Path)
	}
	return d, l.finish(err)
}

// Feeds reports whether the destination writes to the input, which would loop.
func (d Destination) Feeds(in Input) bool {
	if d.Path != "" && in.at.Scheme == "" {
		a, errA := os.Stat(d.Path)
		b, errB := os.Stat(in.at.Path)
		return errA == nil && errB == nil && os.SameFile(a, b)
	}
	return in.at.Scheme == "kafka" && d.at.Host == in.at.Host &&
		slices.ContainsFunc(d.topics, func(topic string) bool { return slices.Contains(in.at.topics(), topic) })
}

func (o Options) exporter(l location, headers []string) (_ *otlp.Exporter, err error) {
	cfg := otlp.ExportConfig{URL: new(*l.URL)}
	if variable := l.take("headers-env", ""); variable != "" {
		if headers, err = headersIn(variable); err != nil {
			return nil, err
		}
	}
	if cfg.Headers, err = parseHeaders(headers); err != nil {
		return nil, err
	}
	encoding, err := l.takeEncoding(kafka.OTLPProto)
	if err != nil {
		return nil, err
	}
	if cfg.TLS, err = o.TLS(); err != nil {
		return nil, err
	}
	cfg.JSON, cfg.URL.RawQuery = encoding == kafka.OTLPJSON, l.options.Encode()
	clear(l.options) // the rest are the destination's own
	return otlp.NewExporter(cfg), nil
}

// headersIn reads a variable in the format of OTEL_EXPORTER_OTLP_HEADERS.
func headersIn(variable string) ([]string, error) {
	text := os.Getenv(variable)
	if text == "" {
		return nil, errors.New("the variable that headers-env names is not set")
	}
	headers := strings.Split(text, ",")
	for i, header := range headers {
		if decoded, err := url.PathUnescape(header); err == nil {
			headers[i] = decoded
		}
	}
	return headers, nil
}

func parseHeaders(lines []string) (http.Header, error) {
	headers := http.Header{}
	for i, line := range lines {
		at := max(strings.IndexAny(line, "=:"), 0)
		name, value := strings.TrimSpace(line[:at]), strings.TrimSpace(line[min(at+1, len(line)):])
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("header %d is not NAME=VALUE", i+1)
		}
		headers.Add(name, value)
	}
	return headers, nil
}
