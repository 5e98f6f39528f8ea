package connect

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/trace"
)

func TestMistakesAreNamedWithoutCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"kafka://user:hunter2@127.0.0.1":                       "expected kafka://broker:9092/topic",
		"kafka://user:hunter2@127.0.0.1/a/b":                   "is not a name",
		"kafka://user:hunter2@127.0.0.1/t?tier=high":           `unknown option "tier"`,
		"kafka://user:hunter2@127.0.0.1/t?level=hihg":          "unknown level",
		"kafka://user:hunter2@127.0.0.1/t?sasl=gssapi":         "unknown SASL mechanism",
		"kafka://user:hunter2@127.0.0.1/t?tls=maybe":           "tls must be true or false",
		"kafka://127.0.0.1/t?sasl=plain":                       "needs --kafka-user",
		"kafka://127.0.0.1/t?encoding=avro":                    "otlp_proto or otlp_json",
		"kafka://user:hunter2/x@127.0.0.1/t":                   "percent-encoded",
		"kafka://user:12/hunter2@127.0.0.1/t":                  "percent-encoded",
		"kafka://user:12#hunter2@127.0.0.1/t":                  "percent-encoded",
		"http://127.0.0.1/?key=hunter2&headers-env=UNSET_HERE": "is not set",
		"user:hunter2@127.0.0.1:9092/t":                        "needs a scheme",
		"localhost:6006":                                       "needs a scheme",
		"kafka:/127.0.0.1/t":                                   "needs a scheme",
		"ftp://user:hunter2@127.0.0.1/":                        "a destination is",
	} {
		_, err := Options{}.Destination(text, Defaults{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestKafkaURL(t *testing.T) {
	l, err := parse("kafka://127.0.0.1:1,127.0.0.2,127.0.0.3:3/a,b?tls=true")
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := Options{KafkaUser: "user"}.kafka(l, l.topics())
	if err != nil || !slices.Equal(cfg.Brokers, []string{"127.0.0.1:1", "127.0.0.2:9092", "127.0.0.3:3"}) ||
		len(cfg.Topics) != 2 || cfg.TLS == nil || cfg.SASL.Name() != "SCRAM-SHA-512" {
		t.Errorf("%+v, %v", cfg, err)
	}
}

func TestOnlyLoopbackGoesWithoutTLSUnasked(t *testing.T) {
	for text, want := range map[string]struct{ tls, plaintext bool }{
		"kafka://127.0.0.1:1,localhost:2/t":      {},
		"kafka://broker.invalid/t":               {tls: true},
		"kafka://127.0.0.1:1,broker.invalid:2/t": {tls: true},
		"kafka://127.0.0.1/t?tls=true":           {tls: true},
		"kafka://broker.invalid/t?tls=false":     {plaintext: true},
	} {
		l := testkit.Must(parse(text))
		if cfg := testkit.Must(Options{}.kafka(l, l.topics())); (cfg.TLS != nil) != want.tls || cfg.Plaintext != want.plaintext {
			t.Errorf("%s: %+v", text, cfg)
		}
	}
}

func TestAVaultWithoutTLSIsExplained(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	v := testkit.Must(Options{}.Vault("s3://user:password@" + server.Listener.Addr().String() + "/bucket?tls=true"))
	if err := v.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "?tls=false") {
		t.Errorf("got %v", err)
	}
}

func TestOTLPDestinationGetsItsOwnHeadersAndQuery(t *testing.T) {
	var got *http.Request
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = r }))
	defer server.Close()
	t.Setenv("OWN_HEADERS", "Authorization=Basic%20YQ==, x-team=blue")
	d, err := Options{}.Destination(server.URL+"/otlp?level=high&tenant=7&headers-env=OWN_HEADERS", Defaults{Headers: []string{"x-other: 1"}})
	if err == nil {
		err = d.Check(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	if d.Level != trace.LevelHigh || got.URL.String() != "/otlp/v1/traces?tenant=7" ||
		got.Header.Get("Authorization") != "Basic YQ==" || got.Header.Get("X-Team") != "blue" || got.Header.Get("X-Other") != "" {
		t.Errorf("level %s; %s %v", d.Level, got.URL, got.Header)
	}
}

func TestFeeds(t *testing.T) {
	dir := t.TempDir()
	for _, test := range []struct {
		from, to string
		want     bool
	}{
		{"kafka://127.0.0.1/a,b", "kafka://127.0.0.1/c?logs=b", true},
		{"kafka://127.0.0.1/a", "kafka://127.0.0.2/a", false},
		{dir + "/./f", filepath.Join(dir, "f?level=low"), true},
		{dir, filepath.Join(dir, "f"), false},
	} {
		d, err := Options{}.Destination(test.to, Defaults{Stdout: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		if in, err := (Options{}).Input(test.from, nil, nil, zerolog.Nop()); err != nil || d.Feeds(in) != test.want {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestIsLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"localhost:1": true, "127.0.0.1:1": true, "[::1]:1": true, "127.0.0.1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "localhost.example.com:1": false,
	} {
		if IsLoopback(address) != want {
			t.Errorf("IsLoopback(%q) = %v", address, !want)
		}
	}
}

func TestAPathMayHoldAColon(t *testing.T) {
	for _, path := range []string{"./localhost:6006", "logs/app:8080/out", "run-10:30", "2027-01-02T09:30:15", `C:\2027`, "app:8080.jsonl"} {
		if IsURL(path) {
			t.Errorf("%s is taken for a URL", path)
		}
	}
}
