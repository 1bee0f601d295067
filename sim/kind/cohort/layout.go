package cohort

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/sim"
	"specgrid/spectral/cluster"
	"specgrid/spectral/pairwise"
)

const (
	medoids = "k-medoids"
	// mostTried is the most clusters among which the silhouettes choose.
	mostTried = 10
)

// clusterings lists the ways to find clusters. The first is the default.
var clusterings = []string{"ward", "average", "complete", medoids}

// k-medoids starts from Ward's clusters, and shows his tree.
var linkages = map[string]cluster.Linkage{"ward": cluster.Ward, "average": cluster.Average, "complete": cluster.Complete, medoids: cluster.Ward}

// layout is the map and the clusters of all subjects. Its fields are consecutive parts of one result.
type layout struct {
	x, y, clusters, silhouettes []float64
	// first, second and heights are the merges of the tree.
	first, second, heights []float64
	// shares has each axis' share of the squares, and means the mean silhouette for each of counts.
	shares, means []float64
}

// counts lists the numbers of clusters that are tried.
func (c *cohort) counts() (counts []int) {
	if c.Clusters > 0 {
		return []int{c.Clusters}
	}
	for k := 2; k <= min(mostTried, len(c.Study.Cells)-1); k++ {
		counts = append(counts, k)
	}
	return counts
}

func (c *cohort) layoutOf(values []float64) *layout {
	n := len(c.Study.Cells)
	take := func(count int) (part []float64) {
		part, values = values[:count], values[count:]
		return part
	}
	return &layout{take(n), take(n), take(n), take(n), take(n - 1), take(n - 1), take(n - 1), take(2), values}
}

func (c *cohort) planLayout() error {
	n := len(c.Study.Cells)
	if c.Clusters >= n {
		return fmt.Errorf("%d networks are too few for %d clusters", n, c.Clusters)
	}
	width := 7*n - 1 + len(c.counts())
	c.layout = c.add(derived{
		result: "layout", label: "map and clusters", inputs: c.middle().spectra, settings: []any{c.Clustering, c.counts()},
		count: 1, width: width, numbers: 2000 * pairsAmong(n),
		analyse: func(l *loaded) sim.Analysis {
			return func(sim.Draw) ([]float64, error) {
				defer l.takeRoom()()
				values := make([]float64, width)
				return values, sim.Failed(c.arrange(c.layoutOf(values), l.sample().Distances()))
			}
		},
	})
	c.layout.Valid = func(values []float64) error {
		l := c.layoutOf(values)
		if places := slices.Concat(l.clusters, l.first, l.second); slices.Min(places) < 0 || slices.Max(places) >= float64(n) {
			return fmt.Errorf("the clusters name a subject outside the %d", n)
		}
		return nil
	}
	return nil
}

func (c *cohort) arrange(l *layout, d *pairwise.Matrix) error {
	axes, err := d.Scale()
	if err != nil {
		return err
	}
	copy(l.x, axes[0].Coordinates)
	copy(l.y, axes[1].Coordinates)
	if total := d.Squares(c.Subjects.Complete()); total > 0 {
		l.shares[0], l.shares[1] = axes[0].Squares/total, axes[1].Squares/total
	}
	tree := cluster.NewTree(d, linkages[c.Clustering])
	for i, m := range tree {
		l.first[i], l.second[i], l.heights[i] = float64(m.First), float64(m.Second), m.Height
	}
	for tried, k := range c.counts() {
		clusters := tree.Cut(k)
		if c.Clustering == medoids {
			clusters = cluster.Medoids(d, clusters)
		}
		silhouettes := cluster.Silhouettes(d, clusters)
		if l.means[tried] = stat.Mean(silhouettes, nil); floats.MaxIdx(l.means[:tried+1]) == tried {
			copy(l.silhouettes, silhouettes)
			for i, number := range clusters {
				l.clusters[i] = float64(number)
			}
		}
	}
	return nil
}

func (l *layout) tree() (tree cluster.Tree) {
	for i, height := range l.heights {
		tree = append(tree, cluster.Merge{First: int(l.first[i]), Second: int(l.second[i]), Height: height})
	}
	return tree
}
