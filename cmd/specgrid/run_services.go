package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"specgrid/coordinator"
	"specgrid/internal/lazy"
	"specgrid/report"
)

// tokenVariable lets a script, or a page that is to follow one run after another, know the token beforehand.
const tokenVariable = "SPECGRID_TOKEN"

// serveLive starts the live page if the flags ask for it. Its stop gives the open pages the run's ending and last results.
func (f *runFlags) serveLive(c *coordinator.Coordinator, screen *console) (stop func(report.Ending, *report.Drafts), err error) {
	if f.http == "" {
		return func(report.Ending, *report.Drafts) {}, nil
	}
	token := cmp.Or(os.Getenv(tokenVariable), rand.Text())
	live := report.NewLive(token, func() (report.Snapshot, report.Progress) {
		s := c.Status()
		p := report.Progress{Done: s.Done, Total: s.Total, Percent: s.Percent, PerSecond: s.PerSecond, ETA: s.ETA(), Failures: s.Failures}
		for _, w := range s.Workers {
			p.Workers = append(p.Workers, report.Worker{Name: w.Name, Threads: w.Threads, Done: w.Done})
		}
		return reportSnapshot(c.Snapshot()), p
	})
	server, err := serve(screen, "--http", f.http, "the live report", "/?token="+token, live)
	return func(ending report.Ending, drafts *report.Drafts) {
		live.End(ending, drafts)
		_ = server.Close()
	}, err
}

var validToken = lazy.Regexp(`^([\w-]{16,})?$`)

func ending(ctx context.Context, complete bool) report.Ending {
	switch {
	case complete:
		return report.Finished
	case ctx.Err() != nil:
		return report.Interrupted
	}
	return report.Failed
}

func serve(screen *console, flag, address, what, path string, handler http.Handler) (*http.Server, error) {
	listener, err := report.Listen(address)
	if err != nil {
		return nil, badInput(fmt.Errorf("%s: %w", flag, err))
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	screen.log.Info("serving "+what, "url", "http://"+listener.Addr().String()+path)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			screen.log.Warn("no longer serving "+what, "reason", err)
		}
	}()
	return server, nil
}
