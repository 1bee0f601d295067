package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"specgrid/sim/model"
	"specgrid/sim/sample"
	"specgrid/spectral"
	"specgrid/spectral/eigen"
	"specgrid/spectral/graph"
	"specgrid/spectral/wild"
)

const vertices, trials, draws, level = 30, 2000, 999, 0.05

// A group's subjects have a model whose parameter is normal about value.
type group struct {
	model, parameter string
	value, sd        float64
	// subjects is the group's size in a pilot.
	subjects int
}

type scenario struct {
	name   string
	groups [2]group
	ratio  int
}

var scenarios = []scenario{
	{"No effect", [2]group{{"er", "p", 0.2, 0, 15}, {"er", "p", 0.2, 0, 15}}, 1},
	{"Middling effect", [2]group{{"er", "p", 0.2, 0, 15}, {"er", "p", 0.21, 0, 15}}, 1},
	{"Large effect", [2]group{{"er", "p", 0.2, 0, 15}, {"er", "p", 0.22, 0, 15}}, 1},
	{"Unequal spread", [2]group{{"er", "p", 0.2, 0, 15}, {"er", "p", 0.215, 0.035, 15}}, 1},
	{"Spread alone", [2]group{{"er", "p", 0.2, 0, 15}, {"er", "p", 0.2, 0.035, 15}}, 1},
	{"Trees", [2]group{{"ba", "power", 1, 0, 15}, {"ba", "power", 1.2, 0, 15}}, 1},
	{"10 and 20, ratio 2", [2]group{{"ws", "p", 0.1, 0, 10}, {"ws", "p", 0.12, 0, 20}}, 2},
	{"5 a group", [2]group{{"grg", "r", 0.3, 0, 5}, {"grg", "r", 0.315, 0, 5}}, 1},
}

// draw returns the networks of one trial. Each role has its own streams.
func (g group) draw(role string, trial, count int) (networks []*graph.Graph) {
	m, _ := model.Lookup(g.model)
	family := model.NewFamily(1, model.Role(role), m, nil, vertices)
	for subject := range count {
		var stream model.Stream
		stream.Reset(family, trial*count+subject)
		values := must(m.Complete(model.Values{g.parameter: {g.value + g.sd*rand.New(&stream).NormFloat64()}}))
		networks = append(networks, new(graph.Graph))
		check(must(m.New(vertices, values)).Sample(&stream, networks[subject]))
	}
	return networks
}

// power is the share of new cohorts in which the wild bootstrap itself rejects.
func (s scenario) power(first int) (share float64) {
	term := wild.Variable{Levels: []string{"a", "b"}, Values: append(make([]float64, first), slices.Repeat([]float64{1}, s.ratio*first)...)}
	design, spectra := must(wild.NewDesign(wild.Model{Term: []wild.Variable{term}})), make([][]float64, len(term.Values))
	for i := range spectra {
		spectra[i] = make([]float64, vertices)
	}
	var solver eigen.Solver
	for trial := range trials {
		networks := append(s.groups[0].draw(fmt.Sprint("first of ", first), trial, first), s.groups[1].draw(fmt.Sprint("second of ", first), trial, s.ratio*first)...)
		check(solver.Spectra(networks, graph.Adjacency, spectra))
		subjects, signs := sample.New(spectra, graph.Adjacency, spectral.ByVertices), design.Draws(uint64(trial), draws)
		if signs.PValues(wild.NewTest(design, subjects.Distances(), subjects.Features()).Run(signs)).Combined <= level {
			share++
		}
	}
	return share / trials
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
