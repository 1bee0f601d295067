package coordinator

import (
	"testing"

	"specgrid/sim"
)

func staged(s *sim.Series) { s.Stages = []int{100, 200, 400} }

func TestTasksHoldTheSameGraphsOfSeriesThatAreTogether(t *testing.T) {
	all := []*sim.Series{series(1, 0, staged), series(2, 0, staged), series(3, 0, staged)}
	for _, s := range all {
		s.Together = all
	}
	r := newRig(all...)
	p := r.worker(1, 100)
	drain := func(size int) {
		for oldest(p) != nil {
			task := oldest(p)
			if parts := task.parts; len(parts) != size || parts[0].interval != parts[size-1].interval {
				t.Fatalf("a task of %d series holds %v", size, parts)
			}
			r.compute(task, 1)
		}
	}
	drain(3)
	for i, a := range r.asked {
		if oldest(p) != nil {
			t.Fatal("a stage opened before every series was judged")
		}
		r.judged(a, i == 1)
		r.dispatch()
	}
	drain(2)
	for _, a := range r.asked[3:] {
		r.judged(a, true)
	}
	r.expect(t, 500)
}

func TestASeriesGoesAsFarAsThoseThatItFollows(t *testing.T) {
	short, long, follower := series(1, 0, staged), series(2, 0, staged), series(3, 0, staged)
	follower.Follows = []*sim.Series{short, long}
	r := newRig(short, long, follower)
	p := r.worker(1, 100)
	r.drain(p)
	for i := 0; i < len(r.asked); i++ {
		a := r.asked[i]
		r.judged(a, a.Series == short || a.goal == 200)
		r.dispatch()
		r.drain(p)
	}
	if r.expect(t, 500); len(r.asked) != 3 || r.accounts[follower.Key].goal != 200 {
		t.Errorf("%d judgements, and the follower has %d graphs", len(r.asked), r.accounts[follower.Key].goal)
	}
}
