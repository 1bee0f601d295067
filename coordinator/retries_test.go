package coordinator

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"specgrid/coordinator/store"
)

// attempt finishes a task graph by graph, and returns the graphs whose failure is stored.
func (r *rig) attempt(t *lease, fails func(a *account, index int) bool) (failed []string) {
	for _, p := range append([]part(nil), t.parts...) {
		for i := p.from; i < p.to; i++ {
			run, name := store.Record{Series: p.account.Key, First: i, Count: 1, Values: []float64{0}}, fmt.Sprint(p.account.Label, "/", i)
			if fails(p.account, i) {
				run.Values, run.Failure = nil, "no luck"
			}
			if !r.screen(t.holder, t, run) {
				continue
			}
			fresh := r.claim(run)
			if r.stored[name] += len(fresh); len(fresh) > 0 && run.Failure != "" {
				failed = append(failed, name)
			}
			r.saved(fresh)
		}
	}
	r.finish(t, nil)
	r.dispatch()
	return failed
}

func TestAFailedGraphGoesToAnotherWorkerIfThereIsOne(t *testing.T) {
	always := func(*account, int) bool { return true }
	for _, workers := range []int{1, 2} {
		r := newRig(series(1, 1))
		first := r.worker(1, 100)
		second := first
		if workers == 2 {
			second = r.worker(1, 100)
		}
		if failed := r.attempt(oldest(first), always); len(failed) > 0 || oldest(second) == nil {
			t.Fatalf("of %d workers, the last did not get the second try", workers)
		}
		if failed := r.attempt(oldest(second), always); len(failed) != 1 {
			t.Errorf("with %d workers, the second failure was not stored", workers)
		}
		r.expect(t, 1)
	}
}

func TestOnlyUnfitWorkersLeaveAndOnlyBadGraphsFail(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		r := newRig(series(1, 400), series(2, 40))
		bad := func(a *account, i int) bool { return a.Label == "s2" || i%10 == 0 }
		peers := []*peer{r.worker(1, 100), r.worker(2, 100), r.worker(2, 100), r.worker(3, 100)}
		healthy := func(i int) bool { return i < 2 }
		failed := 0
		for steps := 0; r.busy > 0 || r.hasWork(); steps++ {
			if steps == 10_000 {
				t.Fatalf("seed %d: the run does not end", seed)
			}
			if random.IntN(10) == 0 {
				r.clock = r.clock.Add(time.Minute)
				r.duplicateStragglers()
			}
			if i := random.IntN(len(peers)); oldest(peers[i]) != nil {
				failed += len(r.attempt(oldest(peers[i]), func(a *account, index int) bool { return !healthy(i) || bad(a, index) }))
			}
		}
		if r.expect(t, 440); failed != 80 {
			t.Errorf("seed %d: %d failures are stored, want 80", seed, failed)
		}
		for i, p := range peers {
			if stayed := r.workers[p.instance] == p; stayed != healthy(i) {
				t.Errorf("seed %d: worker %d stayed: %v", seed, i, stayed)
			}
		}
	}
}
