// Package peer times OpenBLAS's LAPACK for the benchmarks, through scripts/bench/lapack.py.
// The interpreter is $PEER_PYTHON, or python3, and needs conda-forge's NumPy and threadpoolctl.
package peer

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"specgrid/spectral/graph"
)

// Drivers are LAPACK's two fastest routines for eigenvalues alone.
var Drivers = []string{"dsyevd", "dsyev_2stage"}

// Peer is a running copy of OpenBLAS, held to one thread.
type Peer struct {
	// Version is OpenBLAS's, and Core names the kernel that it runs.
	Version, Core string

	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

type request struct {
	Routine  string `json:"routine"`
	N        int    `json:"n"`
	Edges    []int  `json:"edges"`
	Weighted bool   `json:"weighted"`
}

// Start runs the peer, from the root of the repository. core is an OpenBLAS kernel, such as Haswell for AVX2,
// or "" for OpenBLAS's own choice.
func Start(core string) (*Peer, error) {
	p := &Peer{command: exec.Command(cmp.Or(os.Getenv("PEER_PYTHON"), "python3"), "scripts/bench/lapack.py")}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OPENBLAS_") })
	env = append(env, "OPENBLAS_NUM_THREADS=1")
	if core != "" {
		env = append(env, "OPENBLAS_CORETYPE="+core)
	}
	p.command.Env, p.command.Stderr = env, os.Stderr
	in, inErr := p.command.StdinPipe()
	out, outErr := p.command.StdoutPipe()
	if err := errors.Join(inErr, outErr, p.command.Start()); err != nil {
		return nil, fmt.Errorf("start the peer: %w", err)
	}
	p.in, p.out = in, bufio.NewReader(out)
	if err := p.receive(p); err != nil {
		return nil, errors.Join(
			fmt.Errorf("%w; set PEER_PYTHON to a Python with conda-forge's NumPy and threadpoolctl", err), p.Close())
	}
	return p, nil
}

// Close ends the peer.
func (p *Peer) Close() error { return errors.Join(p.in.Close(), p.command.Wait()) }

func (p *Peer) receive(reply any) error {
	line, err := p.out.ReadBytes('\n')
	if err != nil {
		return fmt.Errorf("the peer did not answer: %w", err)
	}
	return json.Unmarshal(line, reply)
}

func (p *Peer) call(r request, payload []byte) (seconds float64, err error) {
	if err := json.NewEncoder(p.in).Encode(r); err != nil {
		return 0, err
	}
	if _, err := p.in.Write(payload); err != nil {
		return 0, err
	}
	var reply struct{ Seconds float64 }
	err = p.receive(&reply)
	return reply.Seconds, err
}

// Spectra returns the adjacency eigenvalues of graphs of one size, all weighted or none, and the CPU seconds that
// driver took for them all. The time leaves out building the matrices and calling from Python.
func (p *Peer) Spectra(driver string, graphs []*graph.Graph) (values [][]float64, seconds float64, err error) {
	r := request{Routine: driver, N: graphs[0].N, Weighted: graphs[0].Weights != nil}
	var payload []byte
	for _, g := range graphs {
		r.Edges = append(r.Edges, len(g.Edges))
		for _, e := range g.Edges {
			payload = binary.LittleEndian.AppendUint64(payload, uint64(e.U)|uint64(e.V)<<32)
		}
	}
	for _, g := range graphs {
		if payload, err = binary.Append(payload, binary.LittleEndian, g.Weights); err != nil {
			return nil, 0, err
		}
	}
	if seconds, err = p.call(r, payload); err != nil {
		return nil, 0, err
	}
	all := make([]float64, len(graphs)*r.N)
	if err := binary.Read(p.out, binary.LittleEndian, all); err != nil {
		return nil, 0, err
	}
	return slices.Collect(slices.Chunk(all, r.N)), seconds, nil
}

// Seconds returns the CPU time of the faster driver on graphs of one size.
func (p *Peer) Seconds(graphs []*graph.Graph) (float64, error) {
	var times []float64
	for _, driver := range Drivers {
		_, seconds, err := p.Spectra(driver, graphs)
		if err != nil {
			return 0, err
		}
		times = append(times, seconds)
	}
	return slices.Min(times), nil
}

// DgemmRate returns the floating-point operations a second of one large matrix product.
func (p *Peer) DgemmRate() (float64, error) {
	const n = 2000
	seconds, err := p.call(request{Routine: "dgemm", N: n}, nil)
	return 2 * n * n * n / seconds, err
}
