package grid

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/spectral"
	"specgrid/spectral/vector"
)

// pooler is the workspace in which graphs become a reference. The zero value is ready.
type pooler struct {
	numeric.Merger
	density               spectral.Density
	scaled, masses, parts []float64
}

var poolers = sync.Pool{New: func() any { return new(pooler) }}

// densitiesOf returns the masses of each spectrum's density, which last until the next call.
func (p *pooler) densitiesOf(spectra []float64, n int, cells spectral.Cells) [][]float64 {
	p.masses = numeric.Resize(p.masses, len(spectra)/n*cells.Count())
	densities := slices.Collect(slices.Chunk(p.masses, cells.Count()))
	for i, masses := range densities {
		spectrum := spectra[i*n : (i+1)*n]
		p.density.Smooth(spectrum, nil, spectral.Bandwidth(spectrum))
		p.density.AddMasses(masses, cells, 1)
	}
	return densities
}

// poolDensities returns the mean of densities as a reference vector: fine masses, coarse masses, and coarse
// masses without each group.
func (p *pooler) poolDensities(densities [][]float64, groups int) []float64 {
	fine, width, graphs := len(densities[0]), len(densities[0])/spectral.Merge, len(densities)
	reference := make([]float64, fine+(1+groups)*width)
	for _, masses := range densities {
		floats.AddScaled(reference[:fine], 1/float64(graphs), masses)
	}
	spectral.Coarsen(reference[fine:fine+width], reference[:fine])
	for g := range min(groups, graphs) {
		p.parts = numeric.Resize(p.parts, fine+width)
		sum, coarse := p.parts[:fine], p.parts[fine:]
		for i := g; i < graphs; i += 2 * groups {
			if i+groups < graphs {
				vector.AddBlend(sum, densities[i], densities[i+groups], 1, 1)
			} else {
				floats.Add(sum, densities[i])
			}
		}
		spectral.Coarsen(coarse, sum)
		// Each is summed anew: subtracting a group from the total would leave rounding noise in the tails.
		for other := range groups {
			if other != g || graphs == 1 {
				floats.AddScaled(reference[fine+(1+other)*width:][:width], 1/float64(keptWithout(other, groups, graphs)), coarse)
			}
		}
	}
	return reference
}

// keptWithout counts the graphs outside a group. A lone graph is never left out.
func keptWithout(group, groups, graphs int) int {
	return max(1, graphs-(graphs-group+groups-1)/groups)
}

// poolValues returns the mean of the spectra's CDFs as a reference vector: all values in order, the means of
// their n blocks, and those means without each group.
func (p *pooler) poolValues(spectra []float64, n, groups int) []float64 {
	reference := make([]float64, len(spectra)+(1+groups)*n)
	pooled, means := reference[:len(spectra)], reference[len(spectra):]
	// Group g is sorted first, into parts[edges[g]:edges[g+1]].
	edges, parts := make([]int, 1, 1+fit.MaxGroups), p.parts[:0]
	for g := range max(1, groups) {
		for at := g * n; at < len(spectra); at += max(1, groups) * n {
			parts = append(parts, spectra[at:at+n]...)
		}
		p.MergeRuns(parts[edges[g]:], n)
		edges = append(edges, len(parts))
	}
	p.parts = parts
	copy(pooled, parts)
	p.MergeParts(pooled, edges)
	blockMeans(means[:n], pooled, nil)
	for g := range groups {
		group := parts[edges[g]:edges[g+1]]
		if len(group) == len(pooled) {
			group = nil
		}
		blockMeans(means[(1+g)*n:][:n], pooled, group)
	}
	return reference
}

// blockMeans averages equal blocks of the ascending values all, less the ascending values some, which are among them.
func blockMeans(means, all, some []float64) {
	size := (len(all) - len(some)) / len(means)
	for i := range means {
		within, excess := 0, 0.0
		for ; within < len(some) && some[within] <= all[size-1+within]; within++ {
			excess += some[within]
		}
		means[i] = (floats.Sum(all[:size+within]) - excess) / float64(size)
		all, some = all[size+within:], some[within:]
	}
}
