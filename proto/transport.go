// Package proto is the contract between coordinator and workers: the gRPC service, the join file and the
// transport settings that both sides must agree on.
package proto

import (
	"errors"
	"io"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
)

// ProtocolVersion changes whenever a message, or the meaning of a result's values, does.
const ProtocolVersion = 2

// ChunkBytes bounds the payload of a message, well below gRPC's limit of 4 MiB. A full message just fits the
// 1 MiB buffer that gRPC takes, and clears, for anything above 32 KiB.
const ChunkBytes = 960 << 10

// MaxThreads is the most threads that a worker may offer.
const MaxThreads = 1 << 12

// SecretHeader is the metadata key under which every RPC carries the join file's secret.
const SecretHeader = "authorization"

const (
	pingInterval = 30 * time.Second
	pingTimeout  = 30 * time.Second
)

// ClientKeepalive pings half as often as ServerKeepalive allows, so a quiet worker is never cut off for pinging.
func ClientKeepalive() grpc.DialOption {
	return grpc.WithKeepaliveParams(keepalive.ClientParameters{
		Time: pingInterval, Timeout: pingTimeout, PermitWithoutStream: true,
	})
}

// ServerKeepalive is the other half of ClientKeepalive.
func ServerKeepalive() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: pingInterval, Timeout: pingTimeout}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingInterval / 2, PermitWithoutStream: true}),
	}
}

// Pipe joins two pipes into the connection between a coordinator and its embedded worker. It has no deadlines.
func Pipe(in io.ReadCloser, out io.WriteCloser) net.Conn { return pipe{in, out} }

type pipe struct {
	io.ReadCloser
	io.WriteCloser
}

func (p pipe) Close() error                   { return errors.Join(p.WriteCloser.Close(), p.ReadCloser.Close()) }
func (pipe) LocalAddr() net.Addr              { return &net.UnixAddr{Net: "pipe"} }
func (pipe) RemoteAddr() net.Addr             { return &net.UnixAddr{Net: "pipe"} }
func (pipe) SetDeadline(time.Time) error      { return nil }
func (pipe) SetReadDeadline(time.Time) error  { return nil }
func (pipe) SetWriteDeadline(time.Time) error { return nil }
