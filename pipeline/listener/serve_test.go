package listener

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
)

func TestServeFinishesRequestsOverTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // has a certificate, and a client that trusts it
	defer donor.Close()
	certificate, file := donor.TLS.Certificates[0], filepath.Join(t.TempDir(), "both.pem")
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})...)
	testkit.Check(t, os.WriteFile(file, text, 0o600))

	l := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	stopMidway := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		stop()
		for conn, err := net.Dial("tcp", l.Addr().String()); err == nil; conn, err = net.Dial("tcp", l.Addr().String()) {
			conn.Close() // until the listener is shut
		}
		w.WriteHeader(http.StatusAccepted)
	})
	ended := make(chan error)
	go func() { ended <- Serve(ctx, l, stopMidway, testkit.Must(TLS(file, file))) }()
	response, err := donor.Client().Get("https://" + l.Addr().String())
	testkit.Check(t, err)
	response.Body.Close()
	if err := <-ended; err != nil || response.StatusCode != http.StatusAccepted {
		t.Errorf("%d, %v", response.StatusCode, err)
	}
}
