package spectral

import (
	"math"
	"slices"
	"sort"

	"specgrid/spectral/vector"
)

const (
	nodesPerBandwidth = 8
	// taps covers ±8 bandwidths, beyond which the kernel is below the floor of the kl criterion.
	taps = 16 * nodesPerBandwidth
	// Tiny weights make densities so high that it takes ±12 bandwidths.
	mostTaps = 24 * nodesPerBandwidth
	phases   = 16
)

// kernel[p] is the Gaussian at the nodes around a point that lies p/phases of a step past node mostTaps/2 − 1.
var kernel = func() (table [phases + 1][mostTaps]float64) {
	for p := range table {
		for t := range table[p] {
			z := (float64(t-(mostTaps/2-1)) - float64(p)/phases) / nodesPerBandwidth
			table[p][t] = math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
		}
	}
	return table
}()

// Density is a Gaussian kernel estimate, linear between nodes an eighth of a bandwidth apart.
// Only nodes near a point are kept, so an outlier costs the same at any distance.
// The zero value is ready for Smooth, which reuses its storage.
type Density struct {
	step    float64
	taps    int
	runs    []run
	heights []float64
	bumps   []bump
}

// bump is one pass over the kernel from heights[at] on, for the points between a phase and the next.
// Their weight is split between the two.
type bump struct {
	at, phase    int
	lower, upper float64
}

// run is a stretch of consecutive nodes: heights[from:to] stand at node, node+1, …
type run struct {
	node     float64
	from, to int
}

// Estimate returns the density of a spectrum at its own Bandwidth.
func Estimate(sorted []float64) *Density {
	d := new(Density)
	d.Smooth(sorted, nil, Bandwidth(sorted))
	return d
}

// Smooth makes d the density of ascending points whose weights sum to 1. Nil weights are equal.
func (d *Density) Smooth(points, weights []float64, bandwidth float64) {
	d.step, d.runs, d.bumps = bandwidth/nodesPerBandwidth, d.runs[:0], slices.Grow(d.bumps[:0], len(points))
	d.taps = taps
	if size(points) < leastUsualSize && bandwidth < leastUsualSize/10 {
		d.taps = mostTaps
	}
	nodes := d.place(points, weights)
	d.heights = slices.Grow(d.heights[:0], nodes)[:nodes]
	clear(d.heights)
	skip := (mostTaps - d.taps) / 2
	for _, b := range d.bumps {
		vector.AddBlend(d.heights[b.at:][:d.taps], kernel[b.phase][skip:][:d.taps], kernel[b.phase+1][skip:][:d.taps], b.lower/bandwidth, b.upper/bandwidth)
	}
}

// place lays out the runs and the bumps, and returns the number of nodes.
func (d *Density) place(points, weights []float64) int {
	weight, toSlot := 1/float64(len(points)), phases/d.step
	bumps, r, lastSlot := d.bumps, &run{node: math.Inf(-1)}, math.Inf(-1)
	for i, x := range points {
		position := x * toSlot
		slot := math.Floor(position)
		if slot != lastSlot {
			node := math.Floor(slot / phases)
			first := node - float64(d.taps/2-1)
			if first > r.end() {
				d.runs = append(d.runs, run{node: first, from: r.to})
				r = &d.runs[len(d.runs)-1]
			}
			at := r.from + int(first-r.node)
			bumps, r.to, lastSlot = append(bumps, bump{at: at, phase: int(slot - node*phases)}), at+d.taps, slot
		}
		if weights != nil {
			weight = weights[i]
		}
		b := &bumps[len(bumps)-1]
		b.lower += weight * (1 - (position - slot))
		b.upper += weight * (position - slot)
	}
	d.bumps = bumps
	return r.to
}

func (r run) end() float64 { return r.node + float64(r.to-r.from) }

// At returns the density at x.
func (d *Density) At(x float64) float64 {
	position := x / d.step
	i := sort.Search(len(d.runs), func(i int) bool { return position < d.runs[i].end()-1 })
	if i == len(d.runs) || position < d.runs[i].node {
		return 0
	}
	whole, part := math.Modf(position - d.runs[i].node)
	at := min(d.runs[i].from+int(whole), d.runs[i].to-2)
	return d.heights[at] + part*(d.heights[at+1]-d.heights[at])
}

// Entropy returns −∫ f log f.
func (d *Density) Entropy() float64 {
	var sum float64
	for _, f := range d.heights {
		if f > 0 {
			sum -= f * math.Log(f)
		}
	}
	return sum * d.step
}

// Outline returns the nodes and their heights, for drawing.
func (d *Density) Outline() (x, y []float64) {
	return d.appendNodes(nil), append([]float64(nil), d.heights...)
}

func (d *Density) appendNodes(x []float64) []float64 {
	for _, r := range d.runs {
		for node := r.node; node < r.end(); node++ {
			x = append(x, node*d.step)
		}
	}
	return x
}

// AddMasses adds the density's mass in each cell, times weight, to masses. The outer cells take the tails.
// Masses are sums of positive pieces, never differences of a CDF, so far tails keep their relative accuracy.
func (d *Density) AddMasses(masses []float64, cells Cells, weight float64) {
	inner := cells[1 : len(cells)-1]
	half, step := weight*d.step/2, d.step
	for _, r := range d.runs {
		heights := d.heights[r.from:r.to]
		// at, height and node say how far the run has been integrated.
		at, height, node := 0.0, heights[0], 0
		end := float64(len(heights) - 1)
		for cell := sort.SearchFloat64s(inner, r.node*step); at < end; cell++ {
			edge, whole := end, len(heights)-2
			if cell < len(inner) {
				if position := inner[cell]/step - r.node; position <= at {
					continue
				} else if position < end {
					edge, whole = position, int(position)
				}
			}
			var sum float64
			if node < whole {
				node++
				sum = (float64(node) - at) * (height + heights[node])
				for ; node < whole; node++ {
					sum += heights[node] + heights[node+1]
				}
				at, height = float64(node), heights[node]
			}
			next := heights[node] + (edge-float64(whole))*(heights[node+1]-heights[node])
			masses[cell] += half * (sum + (edge-at)*(height+next))
			at, height = edge, next
		}
	}
}
