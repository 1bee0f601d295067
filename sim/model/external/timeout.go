package external

import (
	"context"
	"time"
)

// limitTime calls expire after the timeout, unless ctx ends first. It counts in steps, and leaves out those during
// which the command is stopped. A suspension of this process, however long, lengthens one step.
func (p *process) limitTime(ctx context.Context, timeout time.Duration, expire func()) {
	step := min(max(timeout/50, time.Millisecond), 100*time.Millisecond)
	for ticks := time.Tick(step); timeout > 0; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !stopped(p.cmd.Process.Pid) {
			timeout -= step
		}
	}
	expire()
}
