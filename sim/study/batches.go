package study

import (
	"errors"

	"golang.org/x/sync/errgroup"

	"specgrid/internal/spool"
	"specgrid/spectral/eigen"
)

// leastBatchBytes keeps the cost of starting ReadOptions.Use small beside its work.
const leastBatchBytes = 4 << 20

// batches hands the networks of a study to ReadOptions.Use as they are read.
type batches struct {
	s *Study
	o ReadOptions
	// used counts the cells that were handed on.
	used    int
	running errgroup.Group
}

// offer follows each network. Its error is that of the batch before.
func (b *batches) offer() error {
	s := b.s
	fillsSolvers := len(s.Cells)-b.used >= b.o.Threads*eigen.BatchSize(1) && s.Graphs.Bytes() > leastBatchBytes
	if b.o.Use == nil || !fillsSolvers && !s.Graphs.NearlyFull() {
		return nil
	}
	if err := b.running.Wait(); err != nil {
		return err
	}
	latest := *s
	latest.Cells, b.used, s.Graphs = s.Cells[b.used:], len(s.Cells), spool.New()
	b.running.Go(func() error { return errors.Join(b.o.Use(&latest), latest.Graphs.Close()) })
	if b.o.Threads == 1 { // Taking turns would only cost memory.
		return b.running.Wait()
	}
	return nil
}
