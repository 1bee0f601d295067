package grid

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/sim/fit/internal/synthetic"
	"specgrid/sim/model"
	"specgrid/spectral/vector"
)

// nearestRegression estimates parameters by a regression on the reference graphs with the nearest features.
type nearestRegression struct {
	synthetic.Regression
	// These are fields so that no fit allocates.
	observed           fit.FeatureVector
	distances, ordered []float64
	at, likeliest      fit.Point
}

// standardise readies all of a candidate's reference graphs for the regression.
func (s *candidateLikelihood) standardise() {
	s.scaling = synthetic.NewScaling(slices.Concat(s.features...))
	for knot, graphs := range s.features {
		for i := range graphs {
			x := s.scaling.Standardised(&graphs[i])
			s.standard, s.lengths = append(s.standard, x[:]...), append(s.lengths, floats.Dot(x[:], x[:]))
			s.origins = append(s.origins, origin{int32(knot), int32(i)})
		}
	}
	s.features = nil
}

// estimate expects the likeliest knot in choice.Estimates, and replaces it.
func (r *nearestRegression) estimate(s *candidateLikelihood, m *model.Model, observed *fit.FeatureVector, groups int, choice *fit.Choice) {
	clear(choice.Low)
	clear(choice.High)
	axes := len(s.lattice)
	if axes == 0 {
		return
	}
	r.at, r.likeliest = numeric.Resize(r.at, axes), append(r.likeliest[:0], choice.Estimates...)
	r.observed = s.scaling.Standardised(observed)
	r.distances = numeric.Resize(r.distances, len(s.lengths))
	vector.DotRows(r.distances, r.observed[:], s.standard)
	floats.AddScaledTo(r.distances, s.lengths, -2, r.distances)
	r.ordered = append(r.ordered[:0], r.distances...)
	radius := kthSmallest(r.ordered, min(s.neighbors, len(r.ordered))-1)

	r.Reset(r.observed, axes, max(1, groups))
	for i, distance := range r.distances {
		if distance <= radius {
			s.lattice.locate(r.at, s.lattice.pointOf(int(s.origins[i].knot)))
			r.Add(int(s.origins[i].graph)%max(1, groups), fit.FeatureVector(s.standard[i*fit.FeatureWidth:]), r.at)
		}
	}
	solve := func(without int, estimates fit.Point) {
		r.Solve(without, estimates[:axes])
		for a, axis := range s.lattice {
			estimates[a] = max(axis.Values[0], min(axis.Values[len(axis.Values)-1], estimates[a]))
			// A whole-number parameter keeps its likeliest knot, which is sure to be a possible value.
			if parameter, _ := m.Parameter(axis.Name); parameter.Integer {
				estimates[a] = r.likeliest[a]
			}
		}
	}
	solve(-1, choice.Estimates)
	for a, axis := range s.lattice {
		choice.Low[a] = max(axis.Values[0], choice.Estimates[a]-r.Margins[a])
		choice.High[a] = min(axis.Values[len(axis.Values)-1], choice.Estimates[a]+r.Margins[a])
	}
	for g := range groups {
		solve(g, choice.LeftOut[g].Estimates)
	}
}

// kthSmallest returns the value of rank k, counted from 0, and reorders values.
func kthSmallest(values []float64, k int) float64 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[(low+high)/2], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
	return values[k]
}
