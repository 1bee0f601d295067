package fitted

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/internal/moments"
	"specgrid/sim/fit"
	"specgrid/sim/table"
)

// Average is a mean over replicates that share their reference graphs. Its error has two parts: that of the
// replicates, and that of the references, which a jackknife over groups of reference graphs measures.
type Average struct {
	moments.Running
	groups int
	// shifts follows how far leaving out each group moves a replicate, relative to the other groups.
	shifts [fit.MaxGroups]moments.Running
}

// Add takes a replicate's value, and its value without each group.
func (a *Average) Add(x float64, without []float64) {
	a.Running.Add(x)
	a.groups = len(without)
	var mean float64
	for _, y := range without {
		mean += y - x
	}
	for g, y := range without {
		a.shifts[g].Add(y - x - mean/float64(a.groups))
	}
}

func (a *Average) replicateVariance() float64 { return a.Variance() / a.Count }

// ReferenceVariance is the jackknife variance, less the part that comes from replicates flipping between
// grid points independently of one another, which replicateVariance already holds.
func (a *Average) ReferenceVariance() float64 {
	if a.groups == 0 || a.Count < 2 {
		return 0
	}
	var sum float64
	for _, shift := range a.shifts[:a.groups] {
		sum += shift.Mean*shift.Mean - shift.Variance()/a.Count
	}
	return max(0, sum*float64(a.groups-1)/float64(a.groups))
}

// StandardError is that of the mean.
func (a *Average) StandardError() float64 {
	return math.Sqrt(a.replicateVariance() + a.ReferenceVariance())
}

// quantile returns Student's 97.5% point for the sum of two variances, with Satterthwaite's degrees of freedom.
func (a *Average) quantile(replicateFreedom float64) float64 {
	replicates, references := a.replicateVariance(), a.ReferenceVariance()
	freedom := replicateFreedom
	if references > 0 {
		total := replicates + references
		freedom = total * total / (replicates*replicates/replicateFreedom + references*references/float64(a.groups-1))
	}
	if freedom > 1e6 {
		return distuv.UnitNormal.Quantile(0.975)
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
}

// Interval is the 95% interval for the mean.
func (a *Average) Interval() table.Interval {
	if a.Count < 2 {
		return table.NoInterval
	}
	margin := a.quantile(a.Count-1) * a.StandardError()
	return table.Interval{Low: a.Mean - margin, High: a.Mean + margin}
}

// Rate is an Average of yes and no.
type Rate struct {
	Average
	Hits int
}

// Record takes a replicate's answer, and its Indicator without each group.
func (a *Rate) Record(hit bool, without []float64) {
	a.Add(Indicator(hit), without)
	a.Hits += int(Indicator(hit))
}

// Indicator is 1 for yes and 0 for no.
func Indicator(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Share is that of the hits.
func (a *Rate) Share() float64 { return float64(a.Hits) / a.Count }

// Interval is Wilson's 95% interval for the share. Reference noise lowers the effective number of trials.
func (a *Rate) Interval() table.Interval {
	trials, rate, z := a.Count, a.Share(), a.quantile(math.Inf(1))
	if references := a.ReferenceVariance(); references > 0 && a.Squares > 0 {
		trials /= 1 + references/a.replicateVariance()
	}
	centre := (rate + z*z/(2*trials)) / (1 + z*z/trials)
	margin := z * math.Sqrt(rate*(1-rate)/trials+z*z/(4*trials*trials)) / (1 + z*z/trials)
	interval := table.Interval{Low: centre - margin, High: centre + margin}
	if a.Hits == 0 {
		interval.Low = 0
	}
	if float64(a.Hits) == a.Count {
		interval.High = 1
	}
	return interval
}
