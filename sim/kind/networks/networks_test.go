package networks_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/networks"
	"specgrid/sim/model"
	"specgrid/sim/network"
	"specgrid/spectral/graph"
)

func init() { sim.Register(networks.Kind) }

func er(t *testing.T, n int, p float64) *graph.Graph {
	t.Helper()
	m, _ := model.Lookup("er")
	values := model.Values{"p": {p}}
	sampler, err := m.New(n, values)
	if err != nil {
		t.Fatal(err)
	}
	var (
		stream model.Stream
		g      graph.Graph
	)
	stream.Reset(model.NewFamily(7, model.Observed, m, values, n), 0)
	if err := sampler.Sample(&stream, &g); err != nil {
		t.Fatal(err)
	}
	return &g
}

func planOf(t *testing.T, criterion string, o networks.Options, graphs ...*graph.Graph) *sim.Plan {
	t.Helper()
	s := networks.Kind.NewStudy("test")
	s.Criteria, s.Files, s.Options, s.Test = []string{criterion}, new(design.Files), &o, &design.Bootstrap{Resamples: 1, Level: 0.05}
	for _, g := range graphs {
		if err := networks.Kind.AddNetwork(s, network.Graph{File: "graph", Vertices: g.N, Edges: len(g.Edges), Graph: g}); err != nil {
			t.Fatal(err)
		}
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func fit(t *testing.T, criterion string, o networks.Options, g *graph.Graph) *networks.Result {
	t.Helper()
	plan := planOf(t, criterion, o, g)
	results, err := plan.Run(t.Context(), sim.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	tables, err := plan.Tabulate(t.Context(), results)
	if err != nil || len(tables.Failures) > 0 {
		t.Fatal(err, tables)
	}
	return tables.Objects[0].(*networks.Result)
}

func TestSparseAndDenseGraphsGetTheirOwnDensity(t *testing.T) {
	for _, c := range []struct {
		n         int
		p         float64
		criterion string
	}{{800, 0.001, "l1-cdf"}, {150, 0.05, "l1-density"}, {150, 0.95, "l1-density"}, {150, 0.52, "l1-cdf"}} {
		g := er(t, c.n, c.p)
		density := float64(2*len(g.Edges)) / float64(c.n*(c.n-1))
		got := fit(t, c.criterion, networks.Options{Models: []string{"er"}, Graphs: 4}, g).Models[0]
		if math.Abs(got.Parameters["p"]-density) > 0.12*density*(1-density) || got.OnEdge {
			t.Errorf("%+v: %+v, but the density is %v", c, got, density)
		}
	}
}

func TestEmptyCompleteAndTinyGraphsFitExactly(t *testing.T) {
	for _, n := range []int{4, 5, 20} {
		for _, p := range []float64{0, 1} {
			for _, criterion := range []string{"kl", "l1-cdf", "likelihood"} {
				r := fit(t, criterion, networks.Options{}, er(t, n, p))
				best := r.Models[slices.IndexFunc(r.Models, func(m networks.ModelFit) bool { return m.Model == r.Selected })]
				if len(r.Models) != 5 || best.PValue != 1 || best.Distance > 1e-6 {
					t.Errorf("n = %d, p = %v: %+v", n, p, best)
				}
			}
		}
	}
}

func TestGraphsOfOneSizeShareReferences(t *testing.T) {
	a, b := er(t, 100, 0.05), er(t, 100, 0.055)
	one := planOf(t, "l1-cdf", networks.Options{}, a)
	both := planOf(t, "l1-cdf", networks.Options{}, a, b)
	if len(both.Cells) != 2 || len(both.Series) > len(one.Series)+8 {
		t.Errorf("%d series for one graph and %d for two", len(one.Series), len(both.Series))
	}
}

func TestALargeGraphIsApproximateAndMeetsNoFarDenserReference(t *testing.T) {
	plan := planOf(t, "l1-cdf", networks.Options{}, er(t, 200_000, 1e-5))
	p := plan.Study.Searches[0][0].Axes[0].Values
	if plan.Row(0).Spectrum() != "lanczos" || slices.Max(p) > 2e-4 || slices.Max(p) < 1e-4 {
		t.Errorf("%s spectra, p up to %v", plan.Row(0).Spectrum(), slices.Max(p))
	}
}

func TestEColiIsClosestToPreferentialAttachment(t *testing.T) {
	path := filepath.Join("..", "..", "..", "..", "shared", "graphs", "metabolic.edgelist.txt")
	if _, err := os.Stat(path); err != nil {
		t.Skip("the network is not here")
	}
	// Distances from an independent implementation, on coarse grids.
	want := map[string]float64{"ba": 0.16, "grg": 0.36, "ws": 0.46}
	graphs, err := network.Read(network.Source{Path: path}, network.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := fit(t, "l1-density", networks.Options{Models: []string{"grg", "ws", "ba"}, Graphs: 1}, graphs[0].Graph)
	for _, m := range r.Models {
		if math.Abs(m.Distance-want[m.Model]) > 0.04 || r.Selected != "ba" {
			t.Errorf("%s: distance %v, selected %s", m.Model, m.Distance, r.Selected)
		}
	}
}
