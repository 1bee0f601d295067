package report

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

// Listen opens the port of the live page. An address without a host, such as 8080 or :8080, means loopback.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return nil, fmt.Errorf("the live page needs PORT or HOST:PORT, such as 8080, not %q", strings.TrimPrefix(address, ":"))
	}
	if host == "" {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("open the live page: %w", err)
	}
	return namedListener{listener, host}, nil
}

// namedListener carries the host that the user chose to the handler, in each connection's local address.
type namedListener struct {
	net.Listener
	host string
}

type namedConn struct {
	net.Conn
	host string
}

type namedAddr struct {
	net.Addr
	host string
}

func (l namedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return namedConn{conn, l.host}, nil
}

func (c namedConn) LocalAddr() net.Addr { return namedAddr{c.Conn.LocalAddr(), c.host} }

// ownHost says whether a request names this machine in a way that no stranger's DNS record can.
// A page that rebinds its own name to this address still sends that name. The port is free, as a tunnel changes it.
func ownHost(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err == nil || strings.EqualFold(host, "localhost") {
		return true
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(namedAddr); ok && strings.EqualFold(host, local.host) {
		return true
	}
	name, err := os.Hostname()
	return err == nil && strings.EqualFold(host, name)
}
