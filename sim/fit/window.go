package fit

import (
	"math"
	"slices"
)

// Window is the synthetic likelihood of graphs that are spread evenly over a small part of a candidate's range.
type Window struct {
	features   []features
	parameters []Point
}

// Add takes a graph and its parameters.
func (w *Window) Add(g *Summary, parameters Point) {
	w.features, w.parameters = append(w.features, *g.features()), append(w.parameters, parameters)
}

// LogLikelihood returns the logarithm of a graph's mean likelihood over the window.
func (w *Window) LogLikelihood(observed *Summary) float64 { return w.logDensity(observed.features()) }

// Estimate gives a graph's estimates with 95% intervals.
func (w *Window) Estimate(observed *Summary, estimates, low, high Point) {
	w.estimate(observed.features(), estimates, low, high)
}

func (w *Window) logDensity(observed *features) float64 {
	mean, scale := moments(w.features, 0, 0)
	scale.steady()
	density := newStudentT(mean, &scale)
	return new(posterior).logDensity(&density, observed)
}

// estimate regresses the parameters on the features, and keeps to the values that the window holds.
func (w *Window) estimate(observed *features, estimates, low, high Point) {
	axes := len(w.parameters[0])
	var s synthetic
	s.scaleTo(w.features)
	r := regression{observed: s.standardised(observed), margins: make(Point, axes)}
	r.byGroup[0].reset(axes)
	least, most := slices.Clone(w.parameters[0]), slices.Clone(w.parameters[0])
	for i, p := range w.parameters {
		r.add(0, s.standardised(&w.features[i]), p)
		for a := range p {
			least[a], most[a] = min(least[a], p[a]), max(most[a], p[a])
		}
	}
	r.solve(-1, estimates[:axes])
	for a, margin := range r.margins {
		estimates[a] = max(least[a], min(most[a], estimates[a]))
		low[a], high[a] = max(least[a], estimates[a]-margin), min(most[a], estimates[a]+margin)
	}
}

// window returns the graphs of a fixed design that are nearest in their standardised features, less a jackknife group,
// and their share of the design.
func (c *Cloud) window(observed *features, group, groups int) (w Window, share float64) {
	var all []features
	for _, g := range c.graphs {
		if g != nil {
			all = append(all, *g.features())
		}
	}
	var s synthetic
	s.scaleTo(all)
	order, _ := c.ranking(func(i int) (squared float64) {
		for j, x := range c.graphs[i].features() {
			gap := (x - observed[j]) * s.inverseSD[j]
			squared += gap * gap
		}
		return squared
	})
	order = order[:min(len(order), max(5*featureWidth, c.neighbors()))]
	for rank, i := range order {
		if rank == 0 || !c.inGroup(i, group, groups) {
			w.Add(c.graphs[i], c.Space.At(c.places[i]))
		}
	}
	return w, float64(len(order)) / float64(len(all))
}

// logEvidence leaves no group out for -1.
func (c *Cloud) logEvidence(observed *features, group, groups int) float64 {
	w, share := c.window(observed, group, groups)
	return w.logDensity(observed) + math.Log(share)
}

func (c *Cloud) estimate(observed *features, groups int, choice *Choice) {
	estimate := func(group int, estimates Point) {
		w, _ := c.window(observed, group, groups)
		clear(estimates)
		w.estimate(observed, estimates, choice.Low, choice.High)
		c.Space.Snap(estimates)
	}
	for g := range groups {
		estimate(g, choice.LeftOut[g].Estimates)
	}
	estimate(-1, choice.Estimates)
	for g := groups; g < len(choice.LeftOut); g++ {
		copy(choice.LeftOut[g].Estimates, choice.Estimates)
	}
}
