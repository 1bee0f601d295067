// Package ordered computes numbered results side by side, and hands them on in order.
package ordered

import "context"

// Map runs compute for 0 … count-1 on up to so many goroutines, and gives the results to emit in order. It holds no
// more results than goroutines. When ctx ends or emit fails it returns at once, without waiting for compute.
func Map[T any](ctx context.Context, count, goroutines int, compute func(i int) T, emit func(i int, result T) error) error {
	var underWay []chan T
	for done := range count {
		for next := done + len(underWay); next < count && len(underWay) < max(1, goroutines); next++ {
			finished := make(chan T, 1)
			underWay = append(underWay, finished)
			go func() { finished <- compute(next) }()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case result := <-underWay[0]:
			if err := emit(done, result); err != nil {
				return err
			}
			underWay = underWay[1:]
		}
	}
	return nil
}
