package eigen

import (
	"context"
	"errors"
	"math"
	"slices"
)

const (
	maxLanes = 32
	// tolerance is the size, relative to a matrix's largest entry, of an off-diagonal entry that counts as zero.
	tolerance = 0x1p-47
)

// job is an unreduced tridiagonal matrix, whose eigenvalues replace its diagonal d.
type job struct {
	d []float64
	// squares is where its squared off-diagonal entries start in the queue.
	squares int
	// scale is a power of two near its largest entry.
	scale float64
}

// queue solves tridiagonal matrices side by side, one in each vector lane, by the root-free QR iteration of Pal,
// Walker and Kahan (Parlett, The Symmetric Eigenvalue Problem, 8.15). Lanes never mix, and every sweep starts
// at row 0, so a lane's numbers do not depend on its neighbours.
type queue struct {
	jobs    []job
	squares []float64
	// rows has one spare row, then for each row of the matrices their diagonal entries and their squares.
	rows    []float64
	corners [3 * maxLanes]float64

	bisection bisection
}

func (q *queue) reset() { q.jobs, q.squares = q.jobs[:0], q.squares[:0] }

// add queues a tridiagonal matrix, split at its negligible entries.
func (q *queue) add(d, squares []float64) {
	largest := 0.0
	squares[len(d)-1] = 0
	for i, x := range d {
		if size := x*x + squares[i]; size > largest {
			largest = size
		}
	}
	scale := powerOfTwoBelow(math.Sqrt(largest))
	negligible, offset, start := tolerance*tolerance*scale*scale, len(q.squares), 0
	q.squares = append(q.squares, squares...)
	for i, square := range squares {
		if square > negligible {
			continue
		}
		if i > start {
			q.jobs = append(q.jobs, job{d[start : i+1], offset + start, scale})
		}
		start = i + 1
	}
}

func (q *queue) solve(ctx context.Context, k *kernels, threads int) error {
	slices.SortFunc(q.jobs, func(a, b job) int { return len(b.d) - len(a.d) })
	first := 0
	for ; first < len(q.jobs) && len(q.jobs[first].d) >= k.bisectFrom; first++ {
		q.bisection.solve(ctx, k, q.jobs[first], q.squares[q.jobs[first].squares:], threads)
	}
	for jobs := range slices.Chunk(q.jobs[first:], k.sweeps[len(k.sweeps)-1].lanes) {
		if ctx.Err() != nil {
			break
		}
		narrowest := slices.IndexFunc(k.sweeps, func(s sweeper) bool { return s.lanes >= len(jobs) })
		if err := q.solveLanes(k.sweeps[narrowest], jobs); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// solveLanes takes the longest job first.
func (q *queue) solveLanes(k sweeper, jobs []job) error {
	lanes, stride, longest := k.lanes, 2*k.lanes, len(jobs[0].d)
	q.rows = aligned(q.rows, (longest+2)*stride)
	rows, corners := q.rows, &q.corners
	var lasts [maxLanes]int
	for lane, j := range jobs {
		lasts[lane] = len(j.d) - 1
		inverse := 1 / j.scale
		for i, x := range j.d {
			at := (i+1)*stride + lane
			rows[at], rows[at+lanes] = x*inverse, q.squares[j.squares+i]*inverse*inverse
		}
	}
	for i := range corners {
		corners[i] = 1
	}
	for range 30 * longest {
		steps := 0
		for lane := range jobs {
			last := lasts[lane]
			if last < 0 {
				continue
			}
			j, at := &jobs[lane], (last+1)*stride+lane
			// About every other sweep finds an eigenvalue, so the first is taken without a branch to mispredict.
			found := 0
			if rows[at-lanes] <= tolerance*tolerance {
				found = 1
			}
			j.d[last] = rows[at] * j.scale
			last, at = last-found, at-found*stride
			for last > 0 && rows[at-lanes] <= tolerance*tolerance {
				j.d[last] = rows[at] * j.scale
				last, at = last-1, at-stride
			}
			if last == 0 {
				j.d[0], lasts[lane] = rows[at]*j.scale, -1
				continue
			}
			lasts[lane], steps = last, max(steps, last+1)
			// Zeros cut the lane off from the rows after it, which longer lanes keep sweeping.
			rows[at+lanes], rows[at+stride] = 0, 0
			corners[lane], corners[lanes+lane], corners[2*lanes+lane] = rows[at], rows[at-stride], rows[at-lanes]
		}
		if steps == 0 {
			return nil
		}
		k.sweep(rows, corners[:], steps)
	}
	return errors.New("the eigenvalues did not converge")
}

func powerOfTwoBelow(x float64) float64 {
	const exponentBits = 0x7ff << 52
	return math.Float64frombits(math.Float64bits(x) & exponentBits)
}
