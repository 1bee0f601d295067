package report

import (
	"sync"
	"sync/atomic"
	"time"
)

// cache holds a value for its life, or for longer if it was slow to make.
// One caller renews it while the others are given the old value.
type cache[T any] struct {
	make func(last *T) (*T, error)
	life time.Duration

	value    atomic.Pointer[T]
	renewing sync.Mutex
	err      error
	expires  time.Time
}

func (c *cache[T]) get() (*T, error) {
	if !c.renewing.TryLock() {
		if old := c.value.Load(); old != nil {
			return old, nil
		}
		c.renewing.Lock()
	}
	defer c.renewing.Unlock()
	if start := time.Now(); !start.Before(c.expires) {
		var fresh *T
		if fresh, c.err = c.make(c.value.Load()); c.err == nil {
			c.value.Store(fresh)
		}
		c.expires = time.Now().Add(max(c.life, restFactor*time.Since(start)))
	}
	return c.value.Load(), c.err
}
