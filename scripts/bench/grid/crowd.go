package main

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"specgrid/proto"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/model"
	"specgrid/sim/study"
)

// crowd is simulated workers, each with its own TLS connection. They compute nothing: they answer every task at
// once with copies of one real result, and claim that each took secondsEach, which sets the size of their tasks.
type crowd struct {
	secondsEach float64
	// samples holds a real result of each series.
	samples map[sim.Key][]float64

	acknowledged, tasks atomic.Int64
	first               sync.Once
	firstTask           time.Time
	// lastAcknowledgement is in Unix nanoseconds.
	lastAcknowledgement atomic.Int64
}

func newCrowd(source string, secondsEach float64) (*crowd, error) {
	s, err := study.Parse("study.yaml", []byte(source))
	if err != nil {
		return nil, err
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		return nil, err
	}
	engine, err := sim.NewEngine(plan, sim.EngineOptions{})
	if err != nil {
		return nil, err
	}
	c := &crowd{secondsEach: secondsEach, samples: map[sim.Key][]float64{}}
	for _, series := range plan.Series {
		err := engine.Compute(context.Background(), series, 0, 1, 1, samples{plan, c}, func(_ int, r sim.Result) error {
			c.samples[series.Key] = slices.Clone(r.Values)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return c, engine.Close()
}

// samples serves as the references of the sample results.
type samples struct {
	plan  *sim.Plan
	crowd *crowd
}

func (s samples) Values(_ context.Context, k sim.Key) ([]float64, error) {
	return slices.Repeat(s.crowd.samples[k], s.plan.Find(k).Stages[0]), nil
}

func (samples) Graph(context.Context, sim.Key) ([]byte, error) { return nil, nil }

// work returns when the study ends. No worker takes a task before all are connected.
func (c *crowd) work(join proto.Join, workers int) error {
	group, ctx := errgroup.WithContext(context.Background())
	connected := make(chan struct{})
	for i := range workers {
		// One at a time, so that no handshake waits behind a thousand others.
		welcomed := make(chan struct{})
		arrived := sync.OnceFunc(func() { close(welcomed) })
		group.Go(func() error {
			defer arrived()
			return c.simulate(ctx, join, uint64(i+1), func() { arrived(); <-connected })
		})
		<-welcomed
	}
	close(connected)
	return group.Wait()
}

func (c *crowd) simulate(ctx context.Context, join proto.Join, instance uint64, awaitOthers func()) error {
	conn, err := join.Dial()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	stream, err := proto.NewGridClient(conn).Work(ctx)
	if err != nil {
		return err
	}
	request := &proto.WorkRequest{Message: &proto.WorkRequest_Hello{Hello: &proto.Hello{ProtocolVersion: proto.ProtocolVersion,
		SamplingVersion: model.SamplingVersion, Instance: instance, Name: "simulated", Threads: 1, Memory: 1 << 32}}}
	// delivered[i] counts the results in the deliveries up to sequence number i.
	delivered, acknowledged := []int64{0}, uint64(0)
	for {
		if request != nil {
			if err := stream.Send(request); err != nil {
				return err
			}
		}
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		request = nil
		switch m := response.Message.(type) {
		case *proto.WorkResponse_Welcome:
			awaitOthers()
			request = &proto.WorkRequest{Message: &proto.WorkRequest_Ready{Ready: &proto.Ready{}}}
		case *proto.WorkResponse_Heartbeat:
			request = &proto.WorkRequest{Message: &proto.WorkRequest_Heartbeat{Heartbeat: &proto.Heartbeat{}}}
		case *proto.WorkResponse_Task:
			d, results := c.answer(m.Task)
			d.Sequence = uint64(len(delivered))
			delivered = append(delivered, delivered[len(delivered)-1]+results)
			request = &proto.WorkRequest{Message: &proto.WorkRequest_Delivery{Delivery: d}}
		case *proto.WorkResponse_Acknowledgement:
			c.acknowledged.Add(delivered[m.Acknowledgement.Sequence] - delivered[acknowledged])
			c.lastAcknowledgement.Store(time.Now().UnixNano())
			acknowledged = m.Acknowledgement.Sequence
		case *proto.WorkResponse_Dismissal:
			return nil
		}
	}
}

func (c *crowd) answer(task *proto.Task) (d *proto.Delivery, results int64) {
	c.first.Do(func() { c.firstTask = time.Now() })
	c.tasks.Add(1)
	d = &proto.Delivery{Task: task.Id, Outcome: proto.Outcome_OUTCOME_ENDED}
	for _, span := range task.Spans {
		d.Results = append(d.Results, &proto.Results{Series: span.Series, First: span.First, Count: span.Count,
			Values: slices.Repeat(c.samples[sim.Key(span.Series)], int(span.Count))})
		results += int64(span.Count)
	}
	d.Seconds = float64(results) * c.secondsEach
	return d, results
}
