package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"specgrid/proto"
	"specgrid/sim"
	"specgrid/sim/model"
	"specgrid/sim/study"
)

const (
	welcomeTimeout = 30 * time.Second
	// leaveTimeout bounds the wait for the last acknowledgements, well within Slurm's 30 s before SIGKILL.
	leaveTimeout = 10 * time.Second
	// flushInterval bounds how long a finished result waits for the rest of its task.
	flushInterval = 2 * time.Second
)

// session is one stream to a coordinator.
type session struct {
	*worker
	stream grpc.BidiStreamingClient[proto.WorkRequest, proto.WorkResponse]
	// silence cuts the stream unless it is reset in time.
	silence *time.Timer
	lease   time.Duration
	// sent is the sequence number of the last delivery on this stream.
	sent    uint64
	leaving atomic.Bool
}

// attend runs one session and closes conn. It returns a lostError if another session is worth trying.
func (w *worker) attend(ctx context.Context, conn *grpc.ClientConn) (welcomed bool, err error) {
	defer func() { _ = conn.Close() }()
	// The stream outlives ctx, to carry the last results.
	streamCtx, cut := context.WithCancel(context.WithoutCancel(ctx))
	defer cut()
	s := &session{worker: w, silence: time.AfterFunc(welcomeTimeout, cut)}
	defer s.silence.Stop()

	stop := context.AfterFunc(ctx, cut)
	welcome, err := s.greet(streamCtx, proto.NewGridClient(conn))
	if stop(); err != nil {
		return false, classify(err)
	}
	s.lease = time.Duration(welcome.LeaseMilliseconds) * time.Millisecond
	s.heard()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(leaveTimeout, cut) })()
	return true, s.work(ctx, streamCtx, welcome)
}

var errWrongCertificate = errors.New("the coordinator's certificate is not the one in the join file: use the join.json in the run's output folder")

// classify tells a refusal, which would only be repeated, from a lost connection.
func classify(err error) error {
	switch s := status.Convert(err); s.Code() {
	case codes.Unauthenticated, codes.FailedPrecondition, codes.InvalidArgument, codes.Unimplemented:
		return fmt.Errorf("the coordinator refused this worker: %s", s.Message())
	case codes.Canceled:
		return lostError{errors.New("the coordinator does not answer")}
	default:
		// gRPC keeps only the text of a failed handshake.
		if strings.Contains(s.Message(), "failed to verify certificate") {
			return lostError{errWrongCertificate}
		}
		return lostError{errors.New(s.Message())}
	}
}

func (s *session) greet(ctx context.Context, client proto.GridClient) (welcome *proto.Welcome, err error) {
	forTasks, _ := sim.SplitMemory(s.Memory)
	hello := &proto.Hello{ProtocolVersion: proto.ProtocolVersion, SamplingVersion: model.SamplingVersion,
		Instance: s.instance, Name: s.Name, Threads: uint32(s.Threads), SlurmJob: s.SlurmJob, Memory: forTasks}
	s.mu.Lock()
	s.client = client
	if s.study != nil {
		hello.Study, hello.ReferencesVersion = s.study.Study, s.study.ReferencesVersion
	}
	for _, t := range s.tasks {
		hello.Running = append(hello.Running, t.Task)
	}
	s.mu.Unlock()
	if s.stream, err = client.Work(ctx); err != nil {
		return nil, err
	}
	s.send(&proto.WorkRequest{Message: &proto.WorkRequest_Hello{Hello: hello}})
	response, err := s.stream.Recv()
	if err == nil && response.GetWelcome() == nil {
		err = status.Error(codes.FailedPrecondition, "it speaks another protocol")
	}
	return response.GetWelcome(), err
}

// send leaves it to Recv to report a broken stream, as only Recv learns the reason.
func (s *session) send(r *proto.WorkRequest) { _ = s.stream.Send(r) }

func (s *session) heard() {
	if s.lease > 0 {
		s.silence.Reset(s.lease)
	} else {
		s.silence.Stop()
	}
}

// work does all the sending of a session.
func (s *session) work(ctx, streamCtx context.Context, welcome *proto.Welcome) error {
	dismissed, ended := make(chan struct{}, 1), make(chan error, 1)
	go func() { ended <- s.receive(dismissed) }()
	loaded := make(chan *loadedStudy, 1)
	failed := make(chan error, 1)
	if s.study != nil && bytes.Equal(s.study.Study, welcome.Study) && s.study.ReferencesVersion == welcome.ReferencesVersion {
		loaded <- s.study
	} else {
		s.unload()
		go s.load(streamCtx, s.client, welcome, loaded, failed)
	}

	flush := time.NewTicker(flushInterval)
	defer flush.Stop()
	var beat <-chan time.Time
	if s.lease > 0 {
		beat = time.Tick(s.lease / 4)
	}
	for {
		select {
		case study := <-loaded:
			s.mu.Lock()
			s.study = study
			s.mu.Unlock()
			s.Log.Info("joined", "study", study.plan.Study.Name, "threads", s.Threads)
			s.deliver()
			s.send(&proto.WorkRequest{Message: &proto.WorkRequest_Ready{Ready: &proto.Ready{}}})
		case <-s.changed:
			s.deliver()
		case <-flush.C:
			s.flushTasks()
		case <-beat:
			s.send(&proto.WorkRequest{Message: &proto.WorkRequest_Heartbeat{Heartbeat: &proto.Heartbeat{}}})
		case <-dismissed:
			s.Log.Info("the study has ended")
			return s.leave(nil, ended)
		case <-ctx.Done():
			s.Log.Info("delivering what is finished and returning the rest")
			return s.leave(nil, ended)
		case err := <-s.broken:
			return s.leave(err, ended)
		case err := <-failed:
			if errors.As(err, new(lostError)) {
				return err
			}
			return s.leave(err, ended)
		case err := <-ended:
			if len(dismissed) > 0 {
				return nil
			}
			return classify(err)
		}
	}
}

func (s *session) receive(dismissed chan<- struct{}) error {
	for {
		response, err := s.stream.Recv()
		if err != nil {
			return err
		}
		s.heard()
		switch m := response.Message.(type) {
		case *proto.WorkResponse_Task:
			if !s.leaving.Load() {
				s.start(m.Task)
			}
		case *proto.WorkResponse_Acknowledgement:
			s.acknowledge(m.Acknowledgement.Sequence)
		case *proto.WorkResponse_Revocation:
			s.revoke(m.Revocation.Task)
		case *proto.WorkResponse_Dismissal:
			select {
			case dismissed <- struct{}{}:
			default:
			}
		}
	}
}

func (c Config) load(ctx context.Context, client proto.GridClient, welcome *proto.Welcome, loaded chan<- *loadedStudy, failed chan<- error) {
	data, err := fetchContent(ctx, client, proto.Item_ITEM_STUDY, welcome.Study)
	if err != nil {
		failed <- err
		return
	}
	parsed, err := study.Decode(data)
	if err != nil {
		failed <- err
		return
	}
	s := &loadedStudy{Welcome: welcome}
	if s.plan, err = sim.NewPlan(parsed); err == nil {
		_, forCache := sim.SplitMemory(c.Memory)
		s.engine, err = sim.NewEngine(s.plan, sim.EngineOptions{AllowCommands: c.AllowCommands, CacheBytes: forCache})
	}
	if err != nil {
		failed <- err
		return
	}
	loaded <- s
}

// deliver sends what this stream has not carried yet.
func (s *session) deliver() {
	s.mu.Lock()
	outbox := slices.Clone(s.outbox)
	s.mu.Unlock()
	for _, d := range outbox {
		if d.Sequence <= s.sent {
			continue
		}
		s.sent = d.Sequence
		// Only a result that is too wide for one message makes a run too long, and such a run comes first.
		if len(d.Results) > 0 && len(d.Results[0].Values) > chunkValues {
			wide := d.Results[0]
			for chunk := range slices.Chunk(wide.Values, chunkValues) {
				s.send(&proto.WorkRequest{Message: &proto.WorkRequest_Chunk{Chunk: &proto.Chunk{Values: chunk}}})
			}
			d = &proto.Delivery{Sequence: d.Sequence, Task: d.Task, Seconds: d.Seconds, Outcome: d.Outcome, Reason: d.Reason,
				Results: append([]*proto.Results{{Series: wide.Series, First: wide.First, Count: wide.Count}}, d.Results[1:]...)}
		}
		s.send(&proto.WorkRequest{Message: &proto.WorkRequest_Delivery{Delivery: d}})
	}
}

// leave delivers the finished results and cancels the tasks, without waiting for them to end.
// The coordinator ends the stream once they are stored.
func (s *session) leave(reason error, ended <-chan error) error {
	s.leaving.Store(true)
	s.mu.Lock()
	for _, t := range s.tasks {
		t.cancel()
	}
	s.mu.Unlock()
	s.flushTasks()
	s.deliver()
	goodbye := &proto.Goodbye{}
	if reason != nil {
		goodbye.Error = messageText(reason.Error())
	}
	s.send(&proto.WorkRequest{Message: &proto.WorkRequest_Goodbye{Goodbye: goodbye}})
	select {
	case err := <-ended:
		s.Log.Debug("the session is over", "how", err)
	case <-time.After(leaveTimeout):
	}
	return reason
}
