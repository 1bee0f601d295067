package local

import (
	"math"
	"slices"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/synthetic"
)

// Window is the synthetic likelihood of graphs that are spread evenly over a small part of a candidate's range.
type Window struct {
	features   []fit.FeatureVector
	parameters []fit.Point
}

// Add takes a graph and its parameters.
func (w *Window) Add(g *Summary, parameters fit.Point) {
	w.features, w.parameters = append(w.features, *g.features()), append(w.parameters, parameters)
}

// LogLikelihood returns the logarithm of a graph's mean likelihood over a window whose graphs have its edges. It leaves
// out the first feature, which may follow from the edges, and would then be a certainty under some models.
func (w *Window) LogLikelihood(observed *Summary) float64 {
	others := Window{features: slices.Clone(w.features)}
	for i := range others.features {
		others.features[i][0] = observed.features()[0]
	}
	return others.logLikelihood(observed.features())
}

// Estimate gives a graph's estimates with 95% intervals.
func (w *Window) Estimate(observed *Summary, estimates, low, high fit.Point) {
	w.estimate(observed.features(), estimates, low, high)
}

func (w *Window) logLikelihood(observed *fit.FeatureVector) float64 {
	mean, scale := synthetic.Moments(w.features, 0, 0)
	scale.Regularise()
	density := synthetic.NewStudentT(mean, &scale)
	return new(synthetic.Workspace).LogDensity(&density, observed)
}

// Range returns the least and the greatest value of each parameter in the window.
func (w *Window) Range() (least, most fit.Point) {
	least, most = slices.Clone(w.parameters[0]), slices.Clone(w.parameters[0])
	for _, p := range w.parameters {
		for a := range p {
			least[a], most[a] = min(least[a], p[a]), max(most[a], p[a])
		}
	}
	return least, most
}

// estimate regresses the parameters on the features, and keeps to the values that the window holds.
func (w *Window) estimate(observed *fit.FeatureVector, estimates, low, high fit.Point) {
	axes := len(w.parameters[0])
	s := synthetic.NewScaling(w.features)
	var r synthetic.Regression
	r.Reset(s.Standardised(observed), axes, 1)
	least, most := w.Range()
	for i, p := range w.parameters {
		r.Add(0, s.Standardised(&w.features[i]), p)
	}
	r.Solve(-1, estimates[:axes])
	for a, margin := range r.Margins {
		estimates[a] = max(least[a], min(most[a], estimates[a]))
		low[a], high[a] = max(least[a], estimates[a]-margin), min(most[a], estimates[a]+margin)
	}
}

// window returns the graphs of a fixed design that are nearest in their standardised features, less a jackknife group,
// and their share of the design.
func (d *Design) window(observed *fit.FeatureVector, group, groups int) (w Window, share float64) {
	var all []fit.FeatureVector
	for _, g := range d.graphs {
		if g != nil {
			all = append(all, *g.features())
		}
	}
	s := synthetic.NewScaling(all)
	order, _ := d.ranking(func(i int) (squared float64) {
		for j, x := range d.graphs[i].features() {
			gap := (x - observed[j]) * s.InverseSD[j]
			squared += gap * gap
		}
		return squared
	})
	order = order[:min(len(order), max(5*fit.FeatureWidth, d.Neighbors()))]
	for rank, i := range order {
		if rank == 0 || !d.inGroup(i, group, groups) {
			w.Add(d.graphs[i], d.Space.At(d.points[i]))
		}
	}
	return w, float64(len(order)) / float64(len(all))
}

// LogEvidence returns the logarithm of a graph's mean likelihood over the design, without one of so many jackknife
// groups. Group -1 leaves none out.
func (d *Design) LogEvidence(observed *fit.FeatureVector, group, groups int) float64 {
	w, share := d.window(observed, group, groups)
	return w.logLikelihood(observed) + math.Log(share)
}

// Estimate sets a choice's estimates and intervals, and its estimates without each of so many jackknife groups.
func (d *Design) Estimate(observed *fit.FeatureVector, groups int, choice *fit.Choice) {
	estimate := func(group int, estimates fit.Point) {
		w, _ := d.window(observed, group, groups)
		clear(estimates)
		w.estimate(observed, estimates, choice.Low, choice.High)
		d.Space.Snap(estimates)
	}
	for g := range groups {
		estimate(g, choice.LeftOut[g].Estimates)
	}
	estimate(-1, choice.Estimates)
	for g := groups; g < len(choice.LeftOut); g++ {
		copy(choice.LeftOut[g].Estimates, choice.Estimates)
	}
}
