package ordered

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestResultsComeInOrderAndFewAreHeld(t *testing.T) {
	for _, goroutines := range []int{0, 1, 2, 7} {
		var held atomic.Int64
		next := 0
		err := Map(t.Context(), 500, goroutines, func(i int) int {
			if now := held.Add(1); now >= int64(2*max(1, goroutines)) {
				t.Errorf("%d goroutines hold %d results", goroutines, now)
			}
			for range i * i % 5 {
				runtime.Gosched()
			}
			return 3 * i
		}, func(i, result int) error {
			if i != next || result != 3*i {
				t.Errorf("result %d is %d, and %d was due", i, result, next)
			}
			next++
			held.Add(-1)
			return nil
		})
		if err != nil || next != 500 {
			t.Errorf("%d goroutines gave %d results and the error %v", goroutines, next, err)
		}
	}
}

func TestAFailureDoesNotWaitForTheOthers(t *testing.T) {
	failure := errors.New("failure")
	err := Map(t.Context(), 9, 3, func(i int) int {
		if i > 0 {
			<-t.Context().Done()
		}
		return i
	}, func(int, int) error { return failure })
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
