package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"specgrid/coordinator"
	"specgrid/coordinator/slurm"
	"specgrid/proto"
	"specgrid/report"
)

// serve starts the HTTP servers that the flags ask for.
func (f *runFlags) serve(c *coordinator.Coordinator, screen *console) (stop func(), err error) {
	var servers []*http.Server
	stop = func() {
		for _, server := range servers {
			_ = server.Close() // The process is about to end.
		}
	}
	live := report.Live(func() (report.Snapshot, report.Progress, error) {
		s := c.Status()
		p := report.Progress{Done: s.Done, Total: s.Total, PerSecond: s.PerSecond, ETA: s.ETA(), Failures: s.Failures}
		for _, w := range s.Workers {
			p.Workers = append(p.Workers, report.Worker{Name: w.Name, Threads: w.Threads, Done: w.Done})
		}
		return reportSnapshot(c.Snapshot()), p, nil
	})
	for _, site := range []struct {
		flag, address, what, path string
		handler                   http.Handler
	}{
		{"--http", f.http, "the live report", "/", live},
		{"--metrics", f.metrics, "metrics", "/metrics", c.Metrics()},
	} {
		if site.address == "" {
			continue
		}
		listener, err := report.Listen(site.address)
		if err != nil {
			stop()
			return nil, badInput(fmt.Errorf("%s: %w", site.flag, err))
		}
		server := &http.Server{Handler: site.handler, ReadHeaderTimeout: 10 * time.Second}
		servers = append(servers, server)
		screen.log.Info("serving "+site.what, "url", "http://"+listener.Addr().String()+site.path)
		go func() {
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				screen.log.Warn("no longer serving "+site.what, "reason", err)
			}
		}()
	}
	return stop, nil
}

func (f *runFlags) configureSlurm(program string, screen *console) error {
	dir, err := filepath.Abs(f.out)
	if err != nil {
		return err
	}
	f.slurm.Dir, f.slurm.Log = dir, screen.log
	f.slurm.Command = append([]string{program, "worker", filepath.Join(dir, proto.JoinFile)}, f.workerSwitches()...)
	return f.slurm.Check()
}

// compute runs the study, with workers from Slurm if the flags ask for them.
func (f *runFlags) compute(ctx context.Context, c *coordinator.Coordinator) ([]coordinator.Problem, error) {
	defer outliveReaders()()
	if f.slurm.Jobs == 0 {
		return c.Run(ctx, nil)
	}
	jobs := f.slurm
	jobs.Joined = c.Joined
	jobs.Wanted = func() int {
		if c.Complete() {
			return 0
		}
		return int(min(1+c.Remaining()/int64(max(1, jobs.CPUs)), int64(jobs.Jobs)))
	}
	ctx, stop := context.WithCancelCause(ctx)
	var supply sync.WaitGroup
	problems, err := c.Run(ctx, func() {
		supply.Go(func() { stop(slurm.Supply(ctx, jobs)) })
	})
	stop(nil)
	supply.Wait()
	if err := slurm.Cancel(ctx, jobs); err != nil {
		jobs.Log.Warn("could not cancel the Slurm jobs; they end by themselves once they find no work", "reason", err)
	}
	return problems, err
}
