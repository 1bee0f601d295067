package wild

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Result is all that p-values need of a Test.
type Result struct {
	Observed
	// Blocks holds the blocks in order, one after another.
	Blocks []float64
}

// PValues count the observed signs among the draws, so none is 0.
type PValues struct {
	// Combined is the lesser of Distance and LargestFeature, calibrated on the same draws.
	Combined, Distance, LargestFeature, Spread float64
	// Features are corrected by the largest statistic of each draw.
	Features []float64
}

// PValues compares the observed statistics with those of the draws.
func (w Draws) PValues(r Result) PValues {
	distance, feature := w.locationTails(r)
	p := PValues{
		Combined: leastP([]tail{distance, feature})[0], Distance: distance.p(r.Distance),
		LargestFeature: feature.p(feature[0]), Spread: max(r.SpreadP, 1/float64(w.Count+1)),
	}
	for _, statistic := range r.Features {
		p.Features = append(p.Features, feature.p(statistic))
	}
	return p
}

// Sweep takes the results of one design on several responses, such as the networks at each threshold. It returns
// each one's Combined p-value, corrected for them all. The least of these is the p-value of the whole sweep.
func (w Draws) Sweep(results []Result) []float64 {
	var tails []tail
	for _, r := range results {
		distance, feature := w.locationTails(r)
		tails = append(tails, distance, feature)
	}
	return leastP(tails)
}

func (w Draws) locationTails(r Result) (distance, feature tail) {
	return w.tail(r, 0, r.Distance), w.tail(r, 1, slices.Max(append(slices.Clip(r.Features), 0)))
}

// tail returns the observed value of one of a draw's two statistics, and then that of each draw.
func (w Draws) tail(r Result, which int, observed float64) tail {
	values := append(make([]float64, 0, w.Count+1), observed)
	for draw := range w.Count {
		values = append(values, r.Blocks[2*draw+which])
	}
	return values
}

// tail is the distribution of a statistic, whose observed value comes first.
type tail []float64

// tied is the least statistic that counts as equal to one. Signs that give the same statistic differ by rounding.
func tied(statistic float64) float64 { return statistic*(1-1e-6) - 1e-12 }

func (t tail) p(statistic float64) float64 {
	count, least := 0, tied(statistic)
	for _, value := range t {
		if value >= least {
			count++
		}
	}
	return float64(count) / float64(len(t))
}

// ranks returns, for each value, how many are at least as large.
func (t tail) ranks() []int {
	// The bits of numbers that are not negative sort as they do. The last bits, far below a tie, carry the place.
	place := uint64(1)<<bits.Len(uint(len(t))) - 1
	sorted, ranks := make([]uint64, len(t)), make([]int, len(t))
	for k, value := range t {
		sorted[k] = math.Float64bits(math.Abs(value))&^place | uint64(k)
	}
	slices.Sort(sorted)
	below := 0
	for _, key := range sorted {
		for least := tied(t[key&place]); t[sorted[below]&place] < least; {
			below++
		}
		ranks[key&place] = len(t) - below
	}
	return ranks
}

// leastP returns, for each two tails, the share of draws whose least p-value of all is at most the observed one of
// those two. Each tail has a draw at its top, so with few draws or many tails the least p-values tie often. The sum
// of the p-values breaks such ties.
func leastP(tails []tail) (corrected []float64) {
	count := len(tails[0])
	least, sum, observed := slices.Repeat([]int{count}, count), make([]int, count), make([]int, len(tails))
	for k, t := range tails {
		ranks := t.ranks()
		for draw, rank := range ranks {
			least[draw], sum[draw] = min(least[draw], rank), sum[draw]+rank
		}
		observed[k] = ranks[0]
	}
	for two := range slices.Chunk(observed, 2) {
		rank, asSmall := slices.Min(two), 0
		for draw := range count {
			if least[draw] < rank || least[draw] == rank && sum[draw] <= sum[0] {
				asSmall++
			}
		}
		corrected = append(corrected, float64(asSmall)/float64(count))
	}
	return corrected
}

// Holm returns p-values corrected for their number.
func Holm(p []float64) []float64 {
	sorted, order, corrected := slices.Clone(p), make([]int, len(p)), make([]float64, len(p))
	floats.Argsort(sorted, order)
	var largest float64
	for rank, i := range order {
		largest = max(largest, min(1, float64(len(p)-rank)*p[i]))
		corrected[i] = largest
	}
	return corrected
}
