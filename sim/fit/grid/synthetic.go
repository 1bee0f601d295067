package grid

import (
	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/synthetic"
	"specgrid/sim/fit/local"
)

// candidateLikelihood is a candidate's synthetic likelihood: a Student-t density of the features at each knot.
type candidateLikelihood struct {
	lattice Lattice
	// neighbors is the number of graphs in the regression.
	neighbors int
	// design is set for a space-filling design, which needs none of the other fields.
	design   *local.Design
	features [][]fit.FeatureVector // by knot and graph
	// densities holds, by knot, the density from all graphs and then one without each jackknife group.
	densities [][]synthetic.StudentT
	// The reference graphs, for the regression: standardised features in one block, their squared lengths,
	// and where each graph came from.
	scaling           synthetic.Scaling
	standard, lengths []float64
	origins           []origin
}

type origin struct{ knot, graph int32 }

func (s *candidateLikelihood) fitDensities(groups int) {
	s.densities = make([][]synthetic.StudentT, len(s.features))
	for knot, graphs := range s.features {
		if len(graphs) > 0 {
			s.densities[knot] = make([]synthetic.StudentT, 1+groups)
			s.densities[knot][0].Mean, _ = synthetic.Moments(graphs, 0, 0)
		}
	}
	for knot, densities := range s.densities {
		for i := range densities {
			mean, scale := synthetic.Moments(s.features[knot], i-1, min(i, 1)*groups)
			scale.Regularise()
			// A knot stands for the points up to half a step away.
			for a := range s.lattice {
				step := s.step(knot, a)
				scale.AddOuter(&step, 0.25)
			}
			densities[i] = synthetic.NewStudentT(mean, &scale)
		}
	}
}

// step returns how far the mean features move from one knot to the next along an axis.
func (s *candidateLikelihood) step(knot, axis int) (step fit.FeatureVector) {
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
		step[j] = (s.densities[ends[1]][0].Mean[j] - s.densities[ends[0]][0].Mean[j]) / max(1, found)
	}
	return step
}
