//go:build unix

package e2e

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"specgrid/coordinator"
	"specgrid/coordinator/store"
	"specgrid/proto"
	"specgrid/sim/model"
)

// moment is a point in a worker's session at which a fault can strike.
type moment int

const (
	taskSent moment = iota
	deliveryOnItsWay
	deliveryAcknowledged
	moments
)

// trap is a fault that waits for its moment, on whichever worker reaches that first.
type trap struct {
	at moment
	// copies is how many times the coordinator gets the delivery that springs the trap.
	copies int
	strike func(slot int, d *proto.Delivery)
	sprung chan struct{}
}

type graphID struct {
	series [32]byte
	index  int
}

// recorder keeps its own record of what crosses the wire, to hold against the store.
// It also paces the run: without a trap set, tasks wait once the allowed number of graphs has been delivered.
type recorder struct {
	t   *testing.T
	out string

	mu        sync.Mutex
	delivered map[graphID]bool
	promised  map[graphID][]float64
	// history holds the acknowledged deliveries, and repeats counts the results that were acknowledged again.
	history []*proto.Delivery
	repeats int
	allowed int
	trap    *trap
}

func eachResult(d *proto.Delivery, visit func(graphID, []float64)) {
	for _, run := range d.Results {
		width := len(run.Values) / int(run.Count)
		for i := range int(run.Count) {
			visit(graphID{[32]byte(run.Series), int(run.First) + i}, run.Values[i*width:(i+1)*width])
		}
	}
}

func (r *recorder) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *recorder) progress() (graphs int) {
	r.locked(func() { graphs = len(r.delivered) })
	return graphs
}

func (r *recorder) awaitTurn(ctx context.Context) {
	for open := false; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		if r.locked(func() { open = r.trap != nil || len(r.delivered) < r.allowed }); open {
			return
		}
	}
}

// spring lets the trap strike if this is its moment, and returns how many copies of d to pass on.
func (r *recorder) spring(at moment, slot int, d *proto.Delivery) (copies int) {
	var t *trap
	r.locked(func() {
		if r.trap != nil && r.trap.at == at {
			t, r.trap = r.trap, nil
		}
	})
	if t == nil {
		return 1
	}
	defer close(t.sprung)
	t.strike(slot, d)
	return t.copies
}

func (r *recorder) delivering(slot int, d *proto.Delivery) (copies int) {
	for _, results := range d.Results {
		// Trying it again would hide it from the tables.
		if results.Failure != "" {
			r.t.Errorf("a healthy worker failed a graph: %s", results.Failure)
		}
	}
	r.locked(func() { eachResult(d, func(id graphID, _ []float64) { r.delivered[id] = true }) })
	return r.spring(deliveryOnItsWay, slot, d)
}

func (r *recorder) acknowledged(slot int, deliveries ...*proto.Delivery) {
	for _, d := range deliveries {
		r.record(d)
	}
	if len(deliveries) > 0 {
		r.spring(deliveryAcknowledged, slot, nil)
	}
}

func (r *recorder) record(d *proto.Delivery) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, d)
	eachResult(d, func(id graphID, values []float64) {
		if earlier, ok := r.promised[id]; ok {
			if r.repeats++; !slices.Equal(earlier, values) {
				r.t.Errorf("graph %d of series %x has two different results", id.index, id.series[:4])
			}
		}
		r.promised[id] = values
	})
}

// deliverUnasked sends d as a worker that holds no lease on it, and reports whether it was acknowledged.
func (r *recorder) deliverUnasked(d *proto.Delivery) bool {
	ctx, cancel := context.WithTimeout(r.t.Context(), 10*time.Second)
	defer cancel()
	client, err := dialCoordinator(ctx, r.out)
	if err != nil {
		return false
	}
	stream, err := client.Work(ctx)
	if err != nil {
		return false
	}
	// Recv reports a broken stream.
	_ = stream.Send(&proto.WorkRequest{Message: &proto.WorkRequest_Hello{Hello: &proto.Hello{
		ProtocolVersion: proto.ProtocolVersion, SamplingVersion: model.SamplingVersion, Instance: rand.Uint64(), Name: "late", Threads: 1,
	}}})
	_ = stream.Send(&proto.WorkRequest{Message: &proto.WorkRequest_Delivery{Delivery: d}})
	for {
		response, err := stream.Recv()
		if err != nil {
			return false
		}
		if response.GetAcknowledgement() != nil {
			r.record(d)
			return true
		}
	}
}

// audit checks, while no coordinator runs, that the store holds every acknowledged result with its values,
// and no result twice. It returns the number of stored results.
func (r *recorder) audit() int {
	t := r.t
	t.Helper()
	stored, err := coordinator.OpenResults(r.out)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stored.Close() }()
	reader, err := store.OpenReader(r.out)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()

	r.mu.Lock()
	defer r.mu.Unlock()
	total, kept := 0, 0
	for _, series := range stored.Snapshot().Plan.Series {
		end := 0
		for _, span := range reader.Spans(series.Key) {
			if span.First < end {
				t.Fatalf("%s: graph %d is stored twice", series.Label, span.First)
			}
			end, total = span.First+span.Count, total+span.Count
		}
		err := reader.Scan(series.Key, end, func(index int, values []float64, _ string) error {
			if want, ok := r.promised[graphID{series.Key, index}]; ok && slices.Equal(values, want) {
				kept++
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if kept != len(r.promised) {
		t.Fatalf("%d results were acknowledged, but the store holds only %d of them", len(r.promised), kept)
	}
	return total
}
