package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"syscall"
)

var errRemote = errors.New("the cluster names a broker on another machine; add ?tls=true to the URL, or ?tls=false to send traces unencrypted")

// dial connects to a broker: one of [Config.Brokers], or any that the cluster names.
func (c Config) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := &net.Dialer{Timeout: dialTimeout}
	if c.TLS == nil {
		if !c.Plaintext {
			dialer.Control = stayLocal
		}
		return dialer.DialContext(ctx, network, address)
	}
	conn, err := (&tls.Dialer{NetDialer: dialer, Config: c.TLS}).DialContext(ctx, network, address)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.As(err, new(tls.RecordHeaderError)) {
		err = fmt.Errorf("%s broke off the TLS handshake (%w); use its TLS port, or add ?tls=false to the URL to send traces unencrypted", address, err)
	}
	return conn, err
}

// stayLocal refuses a resolved address that is not this machine's. A broker on loopback
// often names itself by its host name, so the machine's other addresses count too.
func stayLocal(_, address string, _ syscall.RawConn) error {
	host, _, _ := net.SplitHostPort(address)
	ip := net.ParseIP(host)
	if ip.IsLoopback() {
		return nil
	}
	own, _ := net.InterfaceAddrs() // without them, only loopback is known to be local
	if slices.ContainsFunc(own, func(a net.Addr) bool { n, ok := a.(*net.IPNet); return ok && n.IP.Equal(ip) }) {
		return nil
	}
	return errRemote
}
