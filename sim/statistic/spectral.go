package statistic

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// The statistics of the spectrum. Only Entropy scales it.
var (
	Largest = &Statistic{
		Name: "largest", Doc: "The largest eigenvalue.", Spectral: true,
		New: plain(func(in Input, _ int) float64 { return eigenvalue(in, 1) }),
	}
	Smallest = &Statistic{
		Name: "smallest", Doc: "The smallest eigenvalue.", Spectral: true,
		New: plain(func(in Input, _ int) float64 { return eigenvalue(in, -1) }),
	}
	Eigenvalue = &Statistic{
		Name: "eigenvalue", Doc: "The k-th largest eigenvalue; with a negative k, counted from the smallest.", Spectral: true,
		CheckK: func(k int) error {
			if k == 0 {
				return errors.New("count from 1 for the largest, or from -1 for the smallest")
			}
			return nil
		},
		New: plain(eigenvalue),
	}
	Gap = &Statistic{
		Name: "gap", Doc: "The distance between the two largest eigenvalues; for a Laplacian, between the two smallest.", Spectral: true,
		New: plain(func(in Input, _ int) float64 {
			if in.Matrix == graph.Adjacency {
				return eigenvalue(in, 1) - eigenvalue(in, 2)
			}
			return eigenvalue(in, -2) - eigenvalue(in, -1)
		}),
	}
	Moment = &Statistic{
		Name: "moment", Doc: "The mean k-th power of the eigenvalues.", Spectral: true,
		CheckK: func(k int) error {
			if k < 1 || k > 100 {
				return errors.New("give a power from 1 to 100")
			}
			return nil
		},
		New: plain(func(in Input, k int) (sum float64) {
			for _, x := range in.Spectrum {
				sum += math.Pow(x, float64(k))
			}
			return sum / float64(len(in.Spectrum))
		}),
	}
	Energy = &Statistic{
		Name: "energy", Doc: "The sum of the absolute eigenvalues; for a Laplacian, of their distances from their mean.", Spectral: true,
		New: plain(func(in Input, _ int) (sum float64) {
			mean := 0.0
			if in.Matrix != graph.Adjacency {
				mean = stat.Mean(in.Spectrum, nil)
			}
			for _, x := range in.Spectrum {
				sum += math.Abs(x - mean)
			}
			return sum
		}),
	}
	Entropy = &Statistic{
		Name: "entropy", Doc: "The entropy of the density of the scaled eigenvalues.", Spectral: true,
		New: func(int) Measure {
			var density spectral.Density
			var scaled []float64
			return func(in Input) (float64, error) {
				scaled = append(scaled[:0], in.Spectrum...)
				floats.Scale(spectral.Scale(in.Matrix, len(scaled)), scaled)
				density.Smooth(scaled, nil, spectral.Bandwidth(scaled))
				return density.Entropy(), nil
			}
		},
	}
)

func eigenvalue(in Input, k int) float64 {
	switch n := len(in.Spectrum); {
	case k > n || k < -n:
		return Undefined
	case k > 0:
		return in.Spectrum[n-k]
	}
	return in.Spectrum[-k-1]
}
