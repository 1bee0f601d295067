package cluster

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/pairwise"
)

func cloud(n int) *pairwise.Matrix {
	random, points := rand.New(rand.NewPCG(1, uint64(n))), make([][]float64, n)
	for i := range points {
		points[i] = []float64{random.Float64(), random.Float64(), random.Float64()}
	}
	return pairwise.New(n, func(i, j int) float64 { return floats.Distance(points[i], points[j], 1) })
}

func TestTreesMergeTheNearestClustersByDefinition(t *testing.T) {
	d := cloud(30)
	across := func(a, b []int) (distances []float64) {
		for _, i := range a {
			for _, j := range b {
				distances = append(distances, d.At(i, j))
			}
		}
		return distances
	}
	for name, c := range map[string]struct {
		linkage Linkage
		height  func(a, b []int) float64
	}{
		"ward":     {Ward, func(a, b []int) float64 { return 2 * (d.Squares(slices.Concat(a, b)) - d.Squares(a) - d.Squares(b)) }},
		"average":  {Average, func(a, b []int) float64 { return floats.Sum(across(a, b)) / float64(len(a)*len(b)) }},
		"complete": {Complete, func(a, b []int) float64 { return floats.Max(across(a, b)) }},
	} {
		tree, clusters := NewTree(d, c.linkage), make([][]int, d.N)
		for i := range clusters {
			clusters[i] = []int{i}
		}
		for step, merge := range tree {
			least, first, second := math.Inf(1), 0, 0
			for j := range clusters {
				for i := range j {
					if height := c.height(clusters[i], clusters[j]); height < least {
						least, first, second = height, i, j
					}
				}
			}
			clusters[first] = append(clusters[first], clusters[second]...)
			clusters = slices.Delete(clusters, second, second+1)
			want := make([]int, d.N)
			for number, members := range clusters {
				for _, i := range members {
					want[i] = number
				}
			}
			var runs []int
			for _, i := range tree.Order() {
				runs = append(runs, want[i])
			}
			if math.Abs(merge.Height-least) > 1e-10 || !slices.Equal(tree.Cut(len(clusters)), want) || len(slices.Compact(runs)) != len(clusters) {
				t.Fatalf("%s, step %d: %v at height %v, want %v at %v", name, step, tree.Cut(len(clusters)), merge.Height, want, least)
			}
		}
	}
}

func TestMedoidsFindTheBestThreeFromAPoorStart(t *testing.T) {
	x := []float64{0, 1, 2, 3, 10, 11, 13, 30, 31, 35}
	d := pairwise.New(len(x), func(i, j int) float64 { return math.Abs(x[i] - x[j]) })
	if got := Medoids(d, []int{0, 1, 2, 2, 2, 2, 2, 2, 2, 2}); !slices.Equal(got, []int{0, 0, 0, 0, 1, 1, 1, 2, 2, 2}) {
		t.Error(got)
	}
	same := pairwise.New(5, func(int, int) float64 { return 0 })
	if got := Medoids(same, NewTree(same, Ward).Cut(3)); slices.Max(got) != 2 || floats.Norm(Silhouettes(same, got), 1) != 0 {
		t.Error("equal items give", got, Silhouettes(same, got))
	}
}

func TestSilhouettesAndRandIndexByHand(t *testing.T) {
	x := []float64{0, 2, 5, 9, 20}
	d := pairwise.New(len(x), func(i, j int) float64 { return math.Abs(x[i] - x[j]) })
	if got := Silhouettes(d, []int{0, 0, 1, 1, 2}); !floats.EqualApprox(got, []float64{5.0 / 7, 3.0 / 5, 0, 4.0 / 8, 0}, 1e-12) {
		t.Error(got)
	}
	if got := AdjustedRand([]int{0, 0, 1, 1}, []int{0, 0, 1, 2}); math.Abs(got-4.0/7) > 1e-12 {
		t.Error(got)
	}
}
