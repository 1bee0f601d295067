package eigen

import "specgrid/spectral/vector/cpu"

//go:generate go run -C ../../scripts/kernels ./dense -pkg eigen -out ../../spectral/eigen/vector_amd64.s -stubs ../../spectral/eigen/vector_amd64.go
//go:generate go run -C ../../scripts/kernels ./dense -neon -pkg eigen -out ../../spectral/eigen/vector_arm64.s -stubs ../../spectral/eigen/vector_arm64.go

// kernels holds the inner loops for one instruction set. Each is described at its plain Go twin.
// The assembly checks no bounds, and needs every count to be at least 1.
type kernels struct {
	name string
	// width is the side of a tile in the one-stage reduction.
	width int
	// directLimit is the largest order reduced in one stage, which passes over the matrix at every step and so needs
	// it in the cache: order 512 fills 1 MB. Panels are 16 wide from order widePanelFrom.
	directLimit, widePanelFrom int
	// bisectFrom is the order from which a tridiagonal matrix is solved by bisection.
	bisectFrom int

	reflectStep func(a, work []float64, groups, column, last int, tau float64) float64
	product     func(c []float64, cPair, cStep int, l []float64, lPair, lStep int,
		r []float64, rStep, flip, depth, count int, ahead []float64, aheadBytes int)
	multiplyStrip           func(a, v, y []float64, row, column, groups int, ahead []float64, aheadBytes int)
	transpose               func(to []float64, toStep int, from []float64, fromStep, count int)
	dots, combine, subtract func(a []float64, ld, step, count int, x []float64, xStep int, eight []float64)
	// chase holds unrolled forms of band.chase, by bandwidth. They keep diagonal blocks triangular.
	chase      map[int]chaser
	chaseLanes laneChaser
	// sweeps has the fewest lanes first. All give a lane the same numbers.
	sweeps     []sweeper
	countBelow func(rows []float64, eights int, points []float64, counts []int64)
}

type chaser func(window, state []float64, steps int)

// sweeper is sweep for some number of matrices.
type sweeper struct {
	lanes int
	sweep func(rows, corners []float64, steps int)
}

var plain = &kernels{
	name: cpu.Go.String(), width: plainWidth, directLimit: 600, widePanelFrom: 600, bisectFrom: 4000,
	reflectStep: reflectStep, product: product, multiplyStrip: multiplyStrip, transpose: transpose,
	dots: dots, combine: combine, subtract: subtract, sweeps: []sweeper{{plainLanes, sweep}}, countBelow: countBelow,
}

// supported lists the kernels that may run here, the fastest last.
var supported = append([]*kernels{plain}, vectorKernels()...)

var selected = supported[len(supported)-1]
