package listener

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/traceveil/traceveil/pipeline/service"
)

// Serve answers HTTP/1 and HTTP/2 on l until ctx ends, and then lets requests in
// hand finish. A nil config means no TLS.
func Serve(ctx context.Context, l net.Listener, handler http.Handler, config *tls.Config) error {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true) // for gRPC
	server := &http.Server{
		Handler: handler, TLSConfig: config, Protocols: &protocols,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 4 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // its messages can quote what a client sent
	}
	ended := make(chan error, 1)
	go func() {
		if config == nil {
			ended <- server.Serve(l)
		} else {
			ended <- server.ServeTLS(l, "", "")
		}
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), service.DrainTime)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close() // unanswered, so their clients send them again
}

// TLS serves the certificate in these files, and picks up a renewed one within a minute.
func TLS(certFile, keyFile string) (*tls.Config, error) {
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	loaded := time.Now()
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(loaded) > time.Minute {
			loaded = time.Now()
			if renewed, err := tls.LoadX509KeyPair(certFile, keyFile); err == nil { // else it is half written
				certificate = renewed
			}
		}
		return new(certificate), nil
	}}, nil
}
