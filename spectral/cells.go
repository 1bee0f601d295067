package spectral

import (
	"math"

	"specgrid/spectral/graph"
)

// Cells holds the ascending edges of the cells in which densities are compared.
type Cells []float64

// Merge is the number of cells that Coarse joins into one.
const Merge = 4

// CellsFor returns cells that cover the scaled spectrum of any unweighted graph of n vertices. They are narrow
// where eigenvalues crowd and widen away from there, as the bandwidths of spectra that reach so far do.
func CellsFor(m graph.Matrix, n int) Cells {
	const (
		relativeWidth = 0.02
		mostCells     = 2048
	)
	size, root := float64(n), math.Sqrt(float64(n))
	tail := 8 * root
	var from, to float64
	var edge func(u float64) float64
	switch m {
	case graph.Laplacian:
		// Eigenvalues near a mean degree k spread by √k, so cells widen as √k too.
		from, to = -math.Sqrt(tail), math.Sqrt(size+tail)
		edge = func(u float64) float64 { return u * math.Abs(u) / root }
	case graph.NormalizedLaplacian:
		unit := 0.25 / root
		from, to = -math.Asinh(8/unit), math.Asinh(8/unit)
		edge = func(u float64) float64 { return 1 + unit*math.Sinh(u) }
	default:
		from, to = -math.Asinh(size/2+tail), math.Asinh(size+tail)
		edge = func(u float64) float64 { return math.Sinh(u) / root }
	}
	const multiple = 8 * Merge
	count := min(mostCells, multiple*int(math.Ceil((to-from)/relativeWidth/multiple)))
	cells := make(Cells, count+1)
	for i := range cells {
		cells[i] = edge(from + (to-from)*float64(i)/float64(count))
	}
	return cells
}

// Count returns the number of cells.
func (c Cells) Count() int { return len(c) - 1 }

// Coarse returns the cells that join each Merge of c.
func (c Cells) Coarse() Cells {
	var coarse Cells
	for i := 0; i < len(c); i += Merge {
		coarse = append(coarse, c[i])
	}
	return coarse
}

// Coarsen sums the masses of fine cells into those of their Coarse cells.
func Coarsen(coarse, fine []float64) {
	for i := range coarse {
		masses := (*[Merge]float64)(fine[i*Merge:])
		coarse[i] = masses[0] + masses[1] + masses[2] + masses[3]
	}
}
