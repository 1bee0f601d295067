// Package ordered computes numbered results side by side, and hands them on in order.
package ordered

import (
	"context"
	"sync/atomic"
)

// Map runs compute for 0 … count-1 on up to so many goroutines, and gives the results to emit in order. It holds fewer
// than two results for each goroutine. When ctx ends or emit fails it returns at once, without waiting for compute.
func Map[T any](ctx context.Context, count, goroutines int, compute func(i int) T, emit func(i int, result T) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The spare places let the others go on past a slow result.
	goroutines = max(1, min(goroutines, count))
	places := make([]chan T, 2*goroutines-1)
	free := make(chan struct{}, len(places))
	for i := range places {
		places[i] = make(chan T, 1)
		free <- struct{}{}
	}
	var taken atomic.Int64
	for range goroutines {
		go func() {
			for {
				select {
				case <-ctx.Done():
				case <-free:
				}
				i := int(taken.Add(1)) - 1
				if i >= count || ctx.Err() != nil {
					return
				}
				places[i%len(places)] <- compute(i)
			}
		}()
	}
	for i := range count {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case result := <-places[i%len(places)]:
			if err := emit(i, result); err != nil {
				return err
			}
			free <- struct{}{}
		}
	}
	return nil
}
