package dimension

import (
	"context"
	"math"
	"slices"
	"sort"
)

// slicer finds eigenvalues by bisection on their counts, and remembers every count for the next search.
type slicer struct {
	ctx    context.Context
	factor *factor
	// counts ascend in both fields.
	counts    []count
	tolerance float64
}

type count struct {
	logSigma float64
	below    int
}

func newSlicer(ctx context.Context, f *factor, w window) *slicer {
	n := len(f.degrees)
	s := &slicer{ctx: ctx, factor: f, counts: []count{{math.Log(1e-15), 1}, {math.Log(2.1), n}}, tolerance: 1e-10}
	// What the fit needs is the logarithms to a small share of their range.
	s.tolerance = 2e-3 * math.Log(s.eigenvalue(int(w))/s.eigenvalue(w.firstRank()))
	s.tolerance = max(s.tolerance, 1e-10)
	return s
}

// eigenvalue returns the eigenvalue of a rank above 1.
func (s *slicer) eigenvalue(rank int) float64 {
	for {
		i := sort.Search(len(s.counts), func(i int) bool { return s.counts[i].below >= rank })
		low, high := s.counts[i-1], s.counts[i]
		middle := (low.logSigma + high.logSigma) / 2
		if high.logSigma-low.logSigma <= s.tolerance || s.ctx.Err() != nil {
			return math.Exp(middle)
		}
		// Rounding may miscount right beside an eigenvalue.
		below := min(max(s.factor.countBelow(math.Exp(middle)), low.below), high.below)
		s.counts = slices.Insert(s.counts, i, count{middle, below})
	}
}
