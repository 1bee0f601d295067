package synthetic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"specgrid/sim/fit"
	"specgrid/spectral/graph"
)

func TestStudentTMatchesGonum(t *testing.T) {
	var graphs []fit.FeatureVector
	random, spectrum := rand.New(rand.NewPCG(9, 2)), make([]float64, 40)
	for range 60 {
		for i := range spectrum {
			spectrum[i] = 2 * random.NormFloat64()
		}
		slices.Sort(spectrum)
		graphs = append(graphs, fit.FeaturesOf(spectrum, graph.Adjacency))
	}
	mean, scale := Moments(graphs, 0, 0)
	sigma := mat.NewSymDense(fit.FeatureCount, nil)
	for i := range fit.FeatureCount {
		scale[i][i] += 0.01
		for j := range i + 1 {
			sigma.SetSym(i, j, scale[i][j])
		}
	}
	oracle, _ := distmv.NewStudentsT(mean[:fit.FeatureCount], sigma, degreesOfFreedom, nil)
	ours := NewStudentT(mean, &scale)
	if got, want := new(Workspace).LogDensity(&ours, &graphs[0]), oracle.LogProb(graphs[0][:fit.FeatureCount]); math.Abs(got-want) > 1e-8 {
		t.Errorf("log density is %v, want %v", got, want)
	}
}
