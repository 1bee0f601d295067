package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/sim/model"
	"specgrid/spectral/vector"
)

const (
	// ridge steadies the slopes of features that nearly repeat one another.
	ridge     = 1e-6
	intercept = featureCount
)

// scaleTo has each feature standardised to unit variance over graphs. One that varies only by rounding is dropped.
func (s *synthetic) scaleTo(graphs []features) {
	var covariance square
	s.centre, covariance = moments(graphs, 0, 0)
	for j := range featureCount {
		if sd := math.Sqrt(covariance[j][j]); sd > 1e-8 {
			s.inverseSD[j] = 1 / sd
		}
	}
}

// standardise readies all of a candidate's reference graphs for the regression.
func (s *synthetic) standardise() {
	s.scaleTo(slices.Concat(s.features...))
	for knot, graphs := range s.features {
		for i := range graphs {
			x := s.standardised(&graphs[i])
			s.standard, s.lengths = append(s.standard, x[:]...), append(s.lengths, floats.Dot(x[:], x[:]))
			s.origins = append(s.origins, origin{int32(knot), int32(i)})
		}
	}
	s.features = nil
}

func (s *synthetic) standardised(x *features) (z features) {
	for j := range x {
		z[j] = (x[j] - s.centre[j]) * s.inverseSD[j]
	}
	return z
}

// regression estimates parameters by a linear regression on the features of the nearest reference graphs.
// The synthetic density itself is too sharp for intervals, because some features are nearly constant.
type regression struct {
	observed           features
	distances, ordered []float64
	byGroup            [MaxGroups]sums
	// These are fields so that no fit allocates.
	total                  sums
	white                  features
	at, likeliest, margins Point
}

// sums are the normal equations. Features are measured from the observed graph, so the intercept is the estimate.
type sums struct {
	gram    square
	cross   []features
	squares Point
}

func (s *sums) reset(axes int) {
	*s = sums{cross: resize(s.cross, axes), squares: resize(s.squares, axes)}
}

// estimate starts from the likeliest knot, in choice.
func (r *regression) estimate(s *synthetic, m *model.Model, observed *features, groups int, choice *Choice) {
	clear(choice.Low)
	clear(choice.High)
	axes := len(s.lattice)
	if axes == 0 {
		return
	}
	r.at, r.margins, r.likeliest = resize(r.at, axes), resize(r.margins, axes), append(r.likeliest[:0], choice.Estimates...)
	r.observed = s.standardised(observed)
	r.distances = resize(r.distances, len(s.lengths))
	vector.DotRows(r.distances, r.observed[:], s.standard)
	floats.AddScaledTo(r.distances, s.lengths, -2, r.distances)
	r.ordered = append(r.ordered[:0], r.distances...)
	radius := kthSmallest(r.ordered, min(s.neighbors, len(r.ordered))-1)

	for g := range r.byGroup {
		r.byGroup[g].reset(axes)
	}
	for i, distance := range r.distances {
		if distance <= radius {
			s.lattice.locate(r.at, s.lattice.pointOf(int(s.origins[i].knot)))
			r.add(int(s.origins[i].graph)%max(1, groups), features(s.standard[i*featureWidth:]), r.at)
		}
	}
	solve := func(without int, estimates Point) {
		r.solve(without, estimates[:axes])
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
		choice.Low[a] = max(axis.Values[0], choice.Estimates[a]-r.margins[a])
		choice.High[a] = min(axis.Values[len(axis.Values)-1], choice.Estimates[a]+r.margins[a])
	}
	for g := range groups {
		solve(g, choice.LeftOut[g].Estimates)
	}
}

func (r *regression) add(group int, x features, parameters Point) {
	for j := range x {
		x[j] -= r.observed[j]
	}
	x[intercept] = 1
	s := &r.byGroup[group]
	s.gram.addOuter(&x, 1)
	for a, y := range parameters {
		for j := range x {
			s.cross[a][j] += y * x[j]
		}
		s.squares[a] += y * y
	}
}

// solve finds the estimates without one group. With all, for -1, it also finds the margins of their 95% intervals.
func (r *regression) solve(without int, estimates Point) {
	total := &r.total
	total.reset(len(estimates))
	for g := range r.byGroup {
		if group := &r.byGroup[g]; g != without && group.gram[intercept][intercept] > 0 {
			for i := range total.gram {
				floats.Add(total.gram[i][:], group.gram[i][:])
			}
			for a := range total.cross {
				floats.Add(total.cross[a][:], group.cross[a][:])
			}
			floats.Add(total.squares, group.squares)
		}
	}
	if without >= 0 && total.gram[intercept][intercept] == 0 {
		r.solve(-1, estimates)
		return
	}
	count := total.gram[intercept][intercept]
	for j := range featureCount {
		total.gram[j][j] += ridge * count
	}
	total.gram.factor(featureWidth)
	// The intercept comes last, so its row of L⁻ᵀ is the last pivot alone.
	pivot := total.gram[intercept][intercept]
	freedom := max(1, count-featureWidth)
	for a := range estimates {
		r.white = total.gram.whiten(featureWidth, total.cross[a])
		estimates[a] = r.white[intercept] / pivot
		residual := max(0, total.squares[a]-floats.Dot(r.white[:], r.white[:])) / freedom
		if without < 0 {
			r.margins[a] = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(residual*(1+1/(pivot*pivot)))
		}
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
