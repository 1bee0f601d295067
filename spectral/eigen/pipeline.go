package eigen

import (
	"context"
	"sync"
	"sync/atomic"
)

// pipeline starts numbered tasks in order. Each publishes its progress and awaits that of earlier ones. So every
// number is touched in the same order as on one thread, and the thread count cannot change a result.
type pipeline struct {
	parallel bool
	next     atomic.Int64
	progress []position
	done     sync.WaitGroup
}

// position is how far a task has come.
type position struct {
	reached atomic.Int64
	awaited atomic.Bool
	lock    sync.Mutex
	moved   sync.Cond
	// The padding keeps two tasks off one cache line.
	_ [64]byte
}

type performer interface{ perform(task, thread int) }

// run starts no task once ctx has ended. Those under way finish, since they await only earlier ones.
func (p *pipeline) run(ctx context.Context, work performer, tasks, threads int) {
	p.parallel = threads > 1
	if !p.parallel {
		for task := 0; task < tasks && ctx.Err() == nil; task++ {
			work.perform(task, 0)
		}
		return
	}
	p.progress = cleared(p.progress, tasks)
	for i := range p.progress {
		p.progress[i].moved.L = &p.progress[i].lock
	}
	p.next.Store(0)
	for thread := 1; thread < threads; thread++ {
		p.done.Go(func() { p.serve(ctx, work, thread) })
	}
	p.serve(ctx, work, 0)
	p.done.Wait()
}

func (p *pipeline) serve(ctx context.Context, work performer, thread int) {
	for ctx.Err() == nil {
		task := int(p.next.Add(1)) - 1
		if task >= len(p.progress) {
			return
		}
		work.perform(task, thread)
	}
}

// await returns when task has come to reached, and at once for task −1.
func (p *pipeline) await(task, reached int) {
	if !p.parallel || task < 0 {
		return
	}
	// A running thread is some microseconds from publishing. One that takes longer has lost its core, and
	// spinning on would only keep it waiting.
	const spins = 50_000
	before := &p.progress[task]
	for range spins {
		if before.reached.Load() >= int64(reached) {
			return
		}
	}
	before.lock.Lock()
	defer before.lock.Unlock()
	for before.awaited.Store(true); before.reached.Load() < int64(reached); before.awaited.Store(true) {
		before.moved.Wait()
	}
}

func (p *pipeline) publish(task, reached int) {
	if !p.parallel {
		return
	}
	own := &p.progress[task]
	own.reached.Store(int64(reached))
	if own.awaited.Swap(false) {
		own.lock.Lock()
		own.moved.Broadcast()
		own.lock.Unlock()
	}
}
