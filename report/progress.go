package report

import (
	"fmt"
	"strconv"
	"time"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

// Progress is the state of a run that is going on. Done and Total count graphs, reference graphs among them.
type Progress struct {
	Done, Total int64
	PerSecond   float64
	// ETA is the time left, or zero while it is unknown.
	ETA      time.Duration
	Failures int
	Workers  []Worker
}

// Worker is one connected worker.
type Worker struct {
	Name    string
	Threads int
	Done    int64
}

const pageWorkers = 200

type progressView struct {
	Done, Total int64
	Facts       []fact
	Workers     table.Listing
}

func (p Progress) view() progressView {
	left := "not known yet"
	if p.ETA > 0 || p.Done >= p.Total {
		left = p.ETA.Round(time.Second).String()
	}
	workers := table.Listing{Title: fmt.Sprintf("Workers: %d", len(p.Workers)), Header: []string{"worker", "threads", "graphs"}, Labels: 1}
	for _, w := range p.Workers[:min(len(p.Workers), pageWorkers)] {
		workers.Add(false, table.Label(text.Printable(w.Name)), strconv.Itoa(w.Threads), strconv.FormatInt(w.Done, 10))
	}
	return progressView{Done: p.Done, Total: p.Total, Workers: workers, Facts: []fact{
		{"Graphs", fmt.Sprintf("%d of %d", p.Done, p.Total)},
		{"Graphs a second", text.Rounded(p.PerSecond, 3)},
		{"Time left (ETA)", left},
		{"Failures", strconv.Itoa(p.Failures)},
	}}
}
