package embedding

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector/cpu"
)

const (
	// lanes is how many sources share a pass over the edges.
	lanes = 8
	// missingMass is the most that a PageRank may lack of its total of 1.
	missingMass = 1e-5
)

// row holds a number for each lane.
type row = [lanes]float64

// pageRank computes personalised PageRank, for one source in each lane.
type pageRank struct {
	*chain
	kernel cpu.Kernel
	// inflow is, for each arc of a vertex, the chance that a walk at the other end goes on and comes along it.
	inflow          []float64
	ranks, restarts []row
}

func newPageRank(c *chain, kernel cpu.Kernel) *pageRank {
	p := &pageRank{c, kernel, make([]float64, len(c.Neighbors)), make([]row, c.n), make([]row, c.n)}
	for arc, from := range c.Neighbors {
		p.inflow[arc] = damping * c.chance(from, arc)
	}
	return p
}

// solve makes Gauss-Seidel sweeps. From zero the ranks only rise, so the mass that they lack is their whole error.
func (p *pageRank) solve(ctx context.Context, sources []int) error {
	clear(p.ranks)
	clear(p.restarts)
	for lane, u := range sources {
		p.restarts[u][lane] = 1 - damping
	}
	var mass row
	for floats.Min(mass[:len(sources)]) < 1-missingMass && ctx.Err() == nil {
		sweep(p.kernel, &mass, p.ranks, p.restarts, p.Start[1:], p.Neighbors, p.inflow)
	}
	return ctx.Err()
}
