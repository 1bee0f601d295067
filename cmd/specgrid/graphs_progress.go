package main

import (
	"context"
	"sync/atomic"
	"time"

	"specgrid/internal/progress"
)

// computeInOrder runs compute for 0 … count-1 on up to the given number of goroutines, and hands the
// outcomes to emit in order. It logs progress once the work takes a while. When ctx ends or emit fails
// it returns at once, and does not wait for what is being computed.
func computeInOrder[T any](ctx context.Context, what string, count, goroutines int, compute func(i int) (T, error), emit func(i int, result T, err error) error) error {
	type outcome struct {
		result T
		err    error
	}
	var emitted atomic.Int64
	defer progress.Log(func(elapsed time.Duration) {
		newConsole(false).log.Info(what, "done", emitted.Load(), "total", count, "elapsed", elapsed.Round(time.Second))
	})()
	var underWay []chan outcome
	for done := 0; done < count; {
		for next := done + len(underWay); next < count && len(underWay) < goroutines; next++ {
			finished := make(chan outcome, 1)
			underWay = append(underWay, finished)
			go func() {
				result, err := compute(next)
				finished <- outcome{result, err}
			}()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case o := <-underWay[0]:
			if err := emit(done, o.result, o.err); err != nil {
				return err
			}
			done, underWay = int(emitted.Add(1)), underWay[1:]
		}
	}
	return nil
}
