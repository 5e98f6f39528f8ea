// Package connect turns the URLs of the command line into inputs, destinations and
// vault stores. Opening one makes no connection.
//
// A URL may hold credentials, so no name or error from here quotes one whole.
package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Options apply to every connection.
type Options struct {
	CA                       string // a PEM file of roots to trust besides the system's
	ClientCert, ClientKey    string // PEM files, for servers that ask for a certificate
	KafkaUser, KafkaPassword string // unless the URL has its own
}

// An Endpoint is what inputs, destinations and stores have in common.
type Endpoint struct {
	Name string // safe to log
	// Prepare readies the endpoint for use, making what is missing. Check changes nothing.
	Prepare, Check func(context.Context) error
}

func nothing(context.Context) error { return nil }

// IsLoopback reports whether a host, or host:port, is this machine alone.
func IsLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// A location is a URL or a path, with the options that have not been taken yet.
type location struct {
	*url.URL
	options url.Values
}

// schemeless matches host:port, or a scheme without its slashes, at the start of a path. A
// time of day has too few digits for a port.
var schemeless = regexp.MustCompile(`^(?:kafka|s3|https?):|^(?:[^/@]+@)?(?:[A-Za-z][\w.-]*|\d+(?:\.\d+){3}|\[[\da-f:]+\]):(?:80|443|\d{4,5})(?:[/,?]|$)`)

// IsURL reports whether text is a URL, or was meant for one.
func IsURL(text string) bool { return strings.Contains(text, "://") || schemeless.MatchString(text) }

func parse(text string) (location, error) {
	if !IsURL(text) {
		// A path may hold any character, so it has just the one option.
		path, level, ok := strings.Cut(text, "?level=")
		l := location{&url.URL{Path: path}, url.Values{}}
		if ok {
			l.options.Set("level", level)
		}
		return l, nil
	}
	if !strings.Contains(text, "://") {
		return location{}, errors.New("needs a scheme, such as http://, kafka:// or s3://; for a file of that name, begin with ./")
	}
	u, err := url.Parse(text)
	// An unescaped / ? or # in a password moves the rest of it into what is logged.
	if err != nil || u.Host == "" || u.Fragment != "" || u.User == nil && strings.Contains(u.Path+u.RawQuery, "@") && strings.Contains(u.Host, ":") {
		return location{}, errors.New("not a valid URL; special characters in a password must be percent-encoded")
	}
	options, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return location{}, errors.New("the URL's options are not valid; join them with &")
	}
	return location{u, options}, nil
}

func (l location) name() string {
	if l.Scheme == "" {
		return l.Path
	}
	return l.Scheme + "://" + l.Host + l.Path
}

func (l location) take(option, otherwise string) string {
	defer l.options.Del(option)
	if l.options.Has(option) {
		return l.options.Get(option)
	}
	return otherwise
}

func (l location) takeBool(option string, otherwise bool) (bool, error) {
	on, err := strconv.ParseBool(l.take(option, strconv.FormatBool(otherwise)))
	if err != nil {
		return false, fmt.Errorf("%s must be true or false", option)
	}
	return on, nil
}

// finish names the location in err, or objects to an option that nothing took.
func (l location) finish(err error) error {
	if err == nil && len(l.options) > 0 {
		err = fmt.Errorf("unknown option %q", slices.Min(slices.Collect(maps.Keys(l.options))))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", l.name(), err)
	}
	return nil
}

// optionalTLS reads the option "tls", and returns nil when it is off. By default it is
// off only if every host is on loopback.
func (o Options) optionalTLS(l location) (*tls.Config, error) {
	remote := slices.ContainsFunc(strings.Split(l.Host, ","), func(host string) bool { return !IsLoopback(host) })
	if on, err := l.takeBool("tls", remote); !on {
		return nil, err
	}
	return o.TLS()
}

// TLS returns the settings for an outgoing connection.
func (o Options) TLS() (*tls.Config, error) {
	config := new(tls.Config)
	if o.CA != "" {
		pem, err := os.ReadFile(o.CA)
		if err != nil {
			return nil, err
		}
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, err
		}
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", o.CA)
		}
	}
	if o.ClientCert != "" || o.ClientKey != "" {
		certificate, err := tls.LoadX509KeyPair(o.ClientCert, o.ClientKey)
		if err != nil {
			return nil, fmt.Errorf("client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
