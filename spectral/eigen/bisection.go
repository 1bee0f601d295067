package eigen

import "context"

const (
	// probes is the number of points counted at once, and of eigenvalues in a task.
	probes = 48
	// bound exceeds every eigenvalue of a job once scaled: its entries are below 2.
	bound = 8
)

// bisection finds the eigenvalues of one long tridiagonal matrix from Sturm sequences. It does more arithmetic
// than the QR iteration, but a single matrix fills every lane and every thread.
type bisection struct {
	kernels  *kernels
	job      job
	rows     []float64
	points   []float64
	counts   []int64
	pipeline pipeline
}

func (b *bisection) solve(ctx context.Context, k *kernels, j job, squares []float64, threads int) {
	b.kernels, b.job, b.rows = k, j, b.rows[:0]
	// The padding's eigenvalues lie above every point. It comes first, where no minor can be zero.
	for range -len(j.d) & 7 {
		b.rows = append(b.rows, 2*bound, 0)
	}
	inverse, before := 1/j.scale, 0.0
	for i, x := range j.d {
		b.rows = append(b.rows, x*inverse, before)
		before = squares[i] * inverse * inverse
	}
	tasks := (len(j.d) + probes - 1) / probes
	threads = max(1, min(threads, tasks))
	b.points, b.counts = resized(b.points, threads*probes), resized(b.counts, threads*probes)
	b.pipeline.run(ctx, b, tasks, threads)
}

// perform narrows an interval around each of its eigenvalues. Those that share one divide it evenly.
func (b *bisection) perform(task, thread int) {
	first := task * probes
	values := b.job.d[first:min(first+probes, len(b.job.d))]
	points, counts := b.points[thread*probes:][:probes], b.counts[thread*probes:][:probes]
	type interval struct{ low, high float64 }
	var intervals [probes]interval
	for i := range values {
		intervals[i] = interval{-bound, bound}
	}
	for widest := 1.0; widest > tolerance; {
		var starts, ends [probes]int
		for start, end := 0, 0; start < len(values); start = end {
			shared := intervals[start]
			for end < len(values) && intervals[end] == shared {
				end++
			}
			for i := start; i < end; i++ {
				starts[i], ends[i] = start, end
				points[i] = shared.low + (shared.high-shared.low)*float64(i-start+1)/float64(end-start+1)
			}
		}
		b.kernels.countBelow(b.rows, len(b.rows)/16, points, counts)
		widest = 0
		for i := range values {
			own := &intervals[i]
			for p := starts[i]; p < ends[i]; p++ {
				if counts[p] > int64(first+i) {
					own.high = points[p]
					break
				}
				own.low = points[p]
			}
			widest = max(widest, own.high-own.low)
		}
	}
	for i := range values {
		values[i] = (intervals[i].low + intervals[i].high) / 2 * b.job.scale
	}
}
