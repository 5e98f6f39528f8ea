package ollama

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
)

// Config sets up a [Client]. The zero value of each setting is its default.
type Config struct {
	// Model names the instruct model that judges, sweeps and rewrites.
	Model string `yaml:"model"`
	// EmbeddingModel names the model that compares text with protected skills.
	EmbeddingModel string `yaml:"embedding_model"`
	// URL is the server's address: http://127.0.0.1:11434.
	URL string `yaml:"url"`
	// TrustedHost repeats the host of URL, to confirm that a server which is not on
	// this machine may read raw traces. It must still have a private address.
	TrustedHost string `yaml:"trusted_host"`

	// Timeout bounds one call: 20s.
	Timeout time.Duration `yaml:"timeout"`
	// Concurrency is the most calls at once: 1, like the server's own default.
	Concurrency int `yaml:"concurrency"`
	// TimeShare is the share of time that may go to waiting for the model, once
	// three timeouts' worth is spent: 0.5. With 1 the model sets the pace.
	TimeShare float64 `yaml:"time_share"`

	// Sweep lists the kinds of personal data to look for: all of [SweepKinds] but
	// "employer". An empty list that is not nil turns the sweep off.
	Sweep []string `yaml:"sweep"`
	// Likeness is the cosine from which a sentence retells a protected one: 0.7.
	Likeness float64 `yaml:"likeness"`
	// RewriteExamples show the model what summaries are wanted.
	RewriteExamples []RewriteExample `yaml:"rewrite_examples"`

	// Log is told when the model stops or starts being used, and why.
	Log zerolog.Logger `yaml:"-"`
	// Wrap, if set, stands between the client and the server, as a recorder does.
	Wrap func(http.RoundTripper) http.RoundTripper `yaml:"-"`
}

// A RewriteExample is a passage and the summary that should replace it.
type RewriteExample struct {
	Passage string `yaml:"passage"`
	Summary string `yaml:"summary"`
}

// Enabled reports whether c asks for a client.
func (c Config) Enabled() bool {
	return c.Model != "" || c.EmbeddingModel != "" || c.URL != "" || len(c.Sweep)+len(c.RewriteExamples) > 0
}

func (c Config) withDefaults() Config {
	c.Model, c.EmbeddingModel = bareName(c.Model), bareName(c.EmbeddingModel)
	c.URL = cmp.Or(c.URL, "http://127.0.0.1:11434")
	if !strings.Contains(c.URL, "://") {
		c.URL = "http://" + c.URL
	}
	c.Timeout = cmp.Or(c.Timeout, 20*time.Second)
	c.Concurrency = cmp.Or(c.Concurrency, 1)
	c.TimeShare = cmp.Or(c.TimeShare, 0.5)
	c.Likeness = cmp.Or(c.Likeness, 0.7)
	if c.Sweep == nil {
		c.Sweep = slices.DeleteFunc(slices.Clone(SweepKinds), func(kind string) bool { return kind == "employer" })
	}
	return c
}

func (c Config) validate() error {
	switch {
	case c.Model == "" && c.EmbeddingModel == "":
		return errors.New("set model, embedding_model or both")
	case c.Timeout < time.Millisecond:
		return errors.New("timeout must be a duration such as 20s")
	case c.Concurrency < 0:
		return errors.New("concurrency must be at least 1")
	case !(c.TimeShare > 0 && c.TimeShare <= 1):
		return errors.New("time_share must be above 0 and at most 1")
	case !(c.Likeness > 0 && c.Likeness <= 1):
		return errors.New("likeness must be above 0 and at most 1")
	}
	for _, name := range []string{c.Model, c.EmbeddingModel} {
		if isCloudName(name) {
			return fmt.Errorf("model %q: %w", name, ErrRemote)
		}
	}
	for _, kind := range c.Sweep {
		if !slices.Contains(SweepKinds, kind) {
			return fmt.Errorf("sweep: unknown kind %q (choose from %s)", kind, strings.Join(SweepKinds, ", "))
		}
	}
	size := 0
	for i, e := range c.RewriteExamples {
		if e.Passage == "" || e.Summary == "" {
			return fmt.Errorf("rewrite example %d needs a passage and a summary", i+1)
		}
		if size += len(e.Passage) + len(e.Summary); size > maxExampleBytes {
			return fmt.Errorf("rewrite examples are longer than %d bytes in all", maxExampleBytes)
		}
	}
	return nil
}

// server returns the server's URL, or an error if it is not on this machine and
// not trusted by name.
func (c Config) server() (*url.URL, error) {
	u, err := url.Parse(c.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("url must look like http://127.0.0.1:11434")
	}
	host := u.Hostname()
	trusted := strings.EqualFold(host, c.TrustedHost)
	addr, err := netip.ParseAddr(host)
	switch literal := err == nil; {
	case host == "localhost" || literal && mayDial(addr, trusted) || !literal && trusted:
		return u, nil
	case trusted:
		return nil, fmt.Errorf("host %s is not a private address: %w", host, ErrRemote)
	}
	return nil, fmt.Errorf("host %s: %w (for a server in your own cluster, also set trusted_host: %[1]s)", host, ErrRemote)
}

// sharedAddresses is carrier-grade NAT space, which some clusters use for pods.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

func mayDial(addr netip.Addr, trusted bool) bool {
	addr = addr.Unmap()
	return addr.IsLoopback() || trusted && (addr.IsPrivate() || sharedAddresses.Contains(addr))
}

func bareName(model string) string { return strings.TrimSuffix(strings.TrimSpace(model), ":local") }

func isCloudName(model string) bool {
	colon := strings.LastIndexByte(model, ':')
	tag := strings.ToLower(strings.TrimSpace(model[colon+1:]))
	return colon >= 0 && (tag == "cloud" || strings.HasSuffix(tag, "-cloud"))
}
