package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

func TestTLSCarriesRecordsBothWays(t *testing.T) {
	server := httptest.NewTLSServer(nil) // for its certificate
	server.Close()
	cfg := broker(t, 1, kfake.TLS(&tls.Config{Certificates: server.TLS.Certificates}))
	cfg.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
	if err := NewWriter(cfg, AsReceived, 0).Check(t.Context()); !errors.As(err, new(*tls.CertificateVerificationError)) {
		t.Errorf("with an unknown certificate: %v", err)
	}
	cfg.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
	cfg.TLS.RootCAs.AddCert(server.Certificate())
	publish(t, NewWriter(cfg, AsReceived, 0), delivery.Message{Data: []byte("record")})
	if got, _ := consume(t, cfg, 1); string(got[0].Data) != "record" {
		t.Errorf("read %q", got[0].Data)
	}
}

func TestABrokerWithoutTLSIsExplained(t *testing.T) {
	l := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer l.Close()
	go func() { // Kafka takes a handshake for an oversize request, and hangs up
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			_, _ = conn.Read(make([]byte, 4))
			_ = conn.Close()
		}
	}()
	cfg := Config{Brokers: []string{l.Addr().String()}, Topics: []string{"topic"}, TLS: new(tls.Config)}
	if err := NewWriter(cfg, AsReceived, 0).Check(t.Context()); err == nil || !strings.Contains(err.Error(), "?tls=false") {
		t.Errorf("got %v", err)
	}
}

func TestPlaintextStaysOnThisMachine(t *testing.T) {
	for address, want := range map[string]error{"127.0.1.1:9092": nil, "[::1]:9092": nil, "203.0.113.9:9092": errRemote, "[2001:db8::9]:9092": errRemote} {
		if err := stayLocal("tcp", address, nil); !errors.Is(err, want) {
			t.Errorf("%s: %v", address, err)
		}
	}
}
