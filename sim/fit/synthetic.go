package fit

import "math"

const (
	degreesOfFreedom = 10
	// shrinkage pulls correlations towards zero, since a point has few graphs for so many features.
	shrinkage = 0.02
	// varianceFloor keeps a feature that a model holds constant from ruling with infinite weight.
	varianceFloor = 1e-6
)

// synthetic is a candidate's synthetic likelihood: a Student-t density of the features at each knot.
type synthetic struct {
	lattice Lattice
	// neighbors is the number of graphs in the regression. With a cloud, nothing else is used.
	neighbors int
	cloud     *Cloud
	features  [][]features // by knot and graph
	// densities holds, by knot, the density from all graphs and then one without each jackknife group.
	densities [][]studentT
	// The reference graphs, for the regression: standardised features in one block, their squared lengths,
	// and where each graph came from.
	centre, inverseSD features
	standard, lengths []float64
	origins           []origin
}

type origin struct{ knot, graph int32 }

type studentT struct {
	mean features
	// whitening is the inverse Cholesky factor of the scale matrix, row by row.
	whitening [featureCount * featureWidth]float64
	logScale  float64
}

// moments returns the mean and covariance of the graphs outside a group. With no groups, all are kept.
func moments(graphs []features, group, groups int) (mean features, covariance square) {
	kept := func(i int) bool { return groups == 0 || len(graphs) == 1 || i%groups != group }
	var count float64
	for i, x := range graphs {
		if !kept(i) {
			continue
		}
		count++
		for j := range x {
			x[j] -= mean[j]
			mean[j] += x[j] / count
		}
		covariance.addOuter(&x, (count-1)/count)
	}
	for i := range featureCount {
		for j := range i + 1 {
			covariance[i][j] /= max(1, count-1)
		}
	}
	return mean, covariance
}

func (a *square) addOuter(x *features, weight float64) {
	for i, xi := range x {
		for j := range i + 1 {
			a[i][j] += weight * xi * x[j]
		}
	}
}

// steady turns a covariance into the scale of a density.
func (a *square) steady() {
	for row := range featureCount {
		for column := range row {
			a[row][column] *= 1 - shrinkage
		}
		a[row][row] += varianceFloor
	}
}

func (s *synthetic) fitDensities(groups int) {
	s.densities = make([][]studentT, len(s.features))
	for knot, graphs := range s.features {
		if len(graphs) > 0 {
			s.densities[knot] = make([]studentT, 1+groups)
			s.densities[knot][0].mean, _ = moments(graphs, 0, 0)
		}
	}
	for knot, densities := range s.densities {
		for i := range densities {
			mean, scale := moments(s.features[knot], i-1, min(i, 1)*groups)
			scale.steady()
			// A knot stands for the points up to half a step away.
			for a := range s.lattice {
				step := s.step(knot, a)
				scale.addOuter(&step, 0.25)
			}
			densities[i] = newStudentT(mean, &scale)
		}
	}
}

// step returns how far the mean features move from one knot to the next along an axis.
func (s *synthetic) step(knot, axis int) (step features) {
	knots, spacing := s.lattice[axis].Knots(), s.lattice[axis+1:].Knots()
	index := knot / spacing % knots
	ends, found := [2]int{knot, knot}, 0.0
	for side, direction := range [2]int{-1, 1} {
		for i := index + direction; i >= 0 && i < knots; i += direction {
			if other := knot + (i-index)*spacing; s.densities[other] != nil {
				ends[side], found = other, found+1
				break
			}
		}
	}
	for j := range step {
		step[j] = (s.densities[ends[1]][0].mean[j] - s.densities[ends[0]][0].mean[j]) / max(1, found)
	}
	return step
}

func newStudentT(mean features, scale *square) studentT {
	numerator, _ := math.Lgamma((degreesOfFreedom + featureCount) / 2.0)
	denominator, _ := math.Lgamma(degreesOfFreedom / 2.0)
	t := studentT{mean: mean, logScale: numerator - denominator - featureCount*math.Log(degreesOfFreedom*math.Pi)/2}
	scale.factor(featureCount)
	for column := range featureCount {
		var unit features
		unit[column] = 1
		inverse := scale.whiten(featureCount, unit)
		for row := range featureCount {
			t.whitening[row*featureWidth+column] = inverse[row]
		}
		t.logScale -= math.Log(scale[column][column])
	}
	return t
}
