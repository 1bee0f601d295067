// Package progress paces the lines that say how far long work has come.
package progress

import (
	"sync"
	"time"
)

// Log lines start frequent and thin out, so that work of days leaves a short log.
const (
	firstLine = 2 * time.Second
	lastLine  = time.Minute
)

// Log calls line now and then, with the time so far, until stop is called. Quick work gets no line.
func Log(line func(elapsed time.Duration)) (stop func()) { return Repeat(firstLine, lastLine, line) }

// Repeat calls show at intervals that grow from first to last. No call is under way once stop has returned.
func Repeat(first, last time.Duration, show func(elapsed time.Duration)) (stop func()) {
	began, stopped := time.Now(), make(chan struct{})
	var shown sync.WaitGroup
	shown.Go(func() {
		for interval := first; ; interval = min(interval*3/2, last) {
			select {
			case <-stopped:
				return
			case <-time.After(interval):
				show(time.Since(began))
			}
		}
	})
	return func() {
		close(stopped)
		shown.Wait()
	}
}
