// Command validate-groups measures the size of the tests of groups and prints it as Markdown, in a few minutes.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"

	"specgrid/sim/sample"
	"specgrid/spectral/eigen"
	"specgrid/spectral/graph"
	"specgrid/spectral/permanova"
)

const vertices, permutations, level = 60, 999, 0.05

// A scenario draws a design in which the term has no effect, and each subject's edge probability.
type scenario struct {
	name string
	draw func(random *rand.Rand) (permanova.Model, []float64)
}

var scenarios = []scenario{
	{"Two groups of 20", func(*rand.Rand) (permanova.Model, []float64) { return groups(20, 20) }},
	{"10 against 40", func(*rand.Rand) (permanova.Model, []float64) { return groups(10, 40) }},
	{"A covariate", func(random *rand.Rand) (permanova.Model, []float64) { return covariate(random, 0.01, true) }},
	{"20 pairs", pairs},
	{"The covariate, not adjusted for", func(random *rand.Rand) (permanova.Model, []float64) { return covariate(random, 0.01, false) }},
	{"A covariate four times as strong", func(random *rand.Rand) (permanova.Model, []float64) { return covariate(random, 0.04, true) }},
}

func groups(first, second int) (m permanova.Model, p []float64) {
	m.Term = permanova.Variable{Name: "group", Levels: []string{"first", "second"}}
	for i := range first + second {
		m.Term.Values, p = append(m.Term.Values, float64(min(1, i/first))), append(p, 0.2)
	}
	return m, p
}

// covariate is normal, one standard deviation higher in the second group, and moves the edge probability.
func covariate(random *rand.Rand, slope float64, adjusted bool) (permanova.Model, []float64) {
	m, p := groups(20, 20)
	age := permanova.Variable{Name: "age"}
	for i, group := range m.Term.Values {
		age.Values = append(age.Values, group-0.5+random.NormFloat64())
		p[i] += slope * age.Values[i]
	}
	if adjusted {
		m.Adjust = []permanova.Variable{age}
	}
	return m, p
}

// pairs share an edge probability.
func pairs(random *rand.Rand) (permanova.Model, []float64) {
	m, p := groups(20, 20)
	m.Within = &permanova.Variable{Name: "pair", Values: make([]float64, 40)}
	for i := range 20 {
		p[i] = 0.15 + 0.1*random.Float64()
		p[i+20], m.Within.Values[i], m.Within.Values[i+20] = p[i], float64(i), float64(i)
	}
	return m, p
}

func main() {
	trials := flag.Int("trials", 5000, "null trials of each design")
	only := flag.Int("only", 0, "run only this design, counted from 1")
	flag.Parse()
	fmt.Printf("Share rejected at %v in %d trials.\n\n", level, *trials)
	fmt.Println("| Design | `p_value` | `p_distance` | `p_features` | `p_spread` |\n|---|---|---|---|---|")
	var solver eigen.Solver
	for number, s := range scenarios {
		if *only != 0 && *only != number+1 {
			continue
		}
		random := rand.New(rand.NewPCG(1, uint64(number)))
		var rejected [4]float64
		for range *trials {
			p := trial(s, random, &solver)
			for k, value := range []float64{p.Combined, p.Distance, p.LargestFeature, p.Spread} {
				if value <= level {
					rejected[k] += 100 / float64(*trials)
				}
			}
		}
		fmt.Printf("| %s | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", s.name, rejected[0], rejected[1], rejected[2], rejected[3])
	}
}

// trial draws a new er graph for each subject.
func trial(s scenario, random *rand.Rand, solver *eigen.Solver) permanova.PValues {
	m, probabilities := s.draw(random)
	var graphs []*graph.Graph
	var spectra [][]float64
	for _, p := range probabilities {
		g := &graph.Graph{N: vertices}
		for u := range vertices {
			for v := range u {
				if random.Float64() < p {
					g.Add(u, v)
				}
			}
		}
		graphs, spectra = append(graphs, g), append(spectra, make([]float64, vertices))
	}
	design, err := permanova.NewDesign(m)
	if err == nil {
		err = solver.Spectra(graphs, graph.Adjacency, spectra)
	}
	if err != nil {
		log.Fatal(err)
	}
	test := sample.New(spectra, graph.Adjacency).Test(design)
	return test.Observe().Against(test.Permute(random, permutations))
}
