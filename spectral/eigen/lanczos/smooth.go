package lanczos

import (
	"math"
	"math/rand/v2"
	"slices"

	"specgrid/spectral/vector"
)

// The spectra of dense and of regular random graphs are rigid: they vary less from graph to graph than the probes
// do from seed to seed. They are also smooth, with square-root edges, so the Jacobi matrix of their measure soon
// becomes constant along its diagonals. The exact moments give its first rows, and the probes need only say
// where it becomes constant.

// smoothOrder is the most Jacobi rows that are estimated.
const smoothOrder = 24

// smoothLaw is a measure on centre ± radius.
type smoothLaw struct {
	centre, radius float64
	pieces         []piece
	// free counts the entries of its Jacobi matrix that come from the probes.
	free int
}

// fitSmoothLaw returns the measure of a Jacobi matrix with a constant tail, if one explains the rules within their noise.
func fitSmoothLaw(rules []rule, exact moments, order int) (law smoothLaw, ok bool) {
	for _, r := range rules {
		if len(r) < order+1 {
			return law, false
		}
	}
	m := pooledJacobi(rules, order)
	unit := m.beta[order/2]
	// The Jacobi entries of the probes have independent errors, so the exact ones simply replace theirs.
	head := exact.jacobi()
	copy(m.alpha, head.alpha)
	last := copy(m.beta, head.beta) - 1
	alphas := walk{unit, 2*last + 1, exact.count(), len(rules)}
	betas := walk{unit / 2, 2*last + 2, exact.count(), len(rules)}
	freeAlphas, alphasFit := alphas.flatten(m.alpha[last:])
	freeBetas, betasFit := betas.flatten(m.beta[last:])
	if !alphasFit || !betasFit {
		return law, false
	}
	alpha, beta := m.alpha[order-1], m.beta[order-1]
	pieces, total := m.measure(alpha, beta)
	// Weight is missing if the matrix has eigenvalues outside its band.
	return smoothLaw{alpha, 2 * beta, pieces, freeAlphas + freeBetas}, math.Abs(total-1) < 3/exact.count()+1e-6
}

// pooledJacobi returns the first rows of the Jacobi matrix of all the rules together, by Stieltjes' procedure.
func pooledJacobi(rules []rule, order int) (m jacobi) {
	var x, current []float64
	for _, r := range rules {
		for _, n := range r {
			x, current = append(x, n.x), append(current, math.Sqrt(n.weight))
		}
	}
	previous, next := make([]float64, len(x)), make([]float64, len(x))
	norm := math.Sqrt(vector.Dot(current, current))
	for range order {
		for i := range x {
			current[i] /= norm
			next[i] = x[i] * current[i]
		}
		alpha := vector.Dot(next, current)
		vector.AddBlend(next, current, previous, -alpha, -norm)
		norm = math.Sqrt(vector.Dot(next, next))
		m.alpha, m.beta = append(m.alpha, alpha), append(m.beta, norm)
		previous, current, next = current, next, previous
	}
	return m
}

// walk models a diagonal of the Jacobi matrix of a rigid spectrum as a random walk, which the probes see with
// independent errors. To first order entry i is unit times the mean of a Chebyshev polynomial of the second kind, of
// degree j = degree+2i. For Wigner matrices and regular graphs the step to it has the variance 2j/count².
type walk struct {
	unit   float64
	degree int
	count  float64
	probes int
}

// flatten finds where the walk starts in entries, of which the first is exact, and makes the entries from there on
// equal to its first value. It returns that start, and whether the model fits.
func (w walk) flatten(entries []float64) (start int, ok bool) {
	// This leaves an entry out of the walk only if it stands four standard errors apart.
	const penalty = 16
	level, best := 0.0, math.Inf(1)
	for first := range len(entries) / 2 {
		value, misfit := w.origin(entries, first)
		if score := misfit + penalty*float64(first); score < best {
			start, level, best, ok = first, value, score, misfit < 3*float64(len(entries)-first)
		}
	}
	for i := start; i < len(entries); i++ {
		entries[i] = level
	}
	return start, ok
}

// origin estimates entry first by a Kalman filter run back from the last, and returns the χ² of its predictions.
func (w walk) origin(entries []float64, first int) (value, misfit float64) {
	value, variance := entries[len(entries)-1], noise(w.count, w.probes)
	for i := len(entries) - 2; i >= first; i-- {
		variance += 2 * float64(w.degree+2*i+2) / (w.count * w.count)
		probeVariance := noise(w.count, w.probes)
		if i == 0 {
			probeVariance = 0
		}
		surprise, gain := entries[i]-value, variance/(variance+probeVariance)
		misfit += surprise * surprise / (w.unit * w.unit * (variance + probeVariance))
		value, variance = value+gain*surprise, gain*probeVariance
	}
	return value, misfit
}

// measure returns the continuous part of the spectral measure of m, continued for ever with constant entries.
func (m jacobi) measure(alpha, beta float64) (pieces []piece, total float64) {
	const cells = 2048
	pieces = make([]piece, cells)
	at := func(cell float64) float64 { return alpha - 2*beta*math.Cos(math.Pi*cell/cells) }
	for cell := range pieces {
		// The resolvent just below the real axis, as a continued fraction from the tail upwards.
		x, sin := at(float64(cell)+0.5), math.Sin(math.Pi*(float64(cell)+0.5)/cells)
		re, im := (x-alpha)/(2*beta*beta), sin/beta
		for k := len(m.alpha) - 1; k >= 0; k-- {
			square := m.beta[k] * m.beta[k]
			re, im = x-m.alpha[k]-square*re, square*im
			inverse := 1 / (re*re + im*im)
			re, im = re*inverse, im*inverse
		}
		pieces[cell] = piece{at(float64(cell)), at(float64(cell + 1)), im * 2 * beta * sin / cells}
		total += pieces[cell].weight
	}
	return pieces, total
}

// sample fills out with the quantiles of the law, each moved by about one spacing.
//
// A true spectrum strays that far from its law, which no affordable number of probes can see. Yet a fit by an L1
// distance responds to the straying, and is biased without it. So the traces of the Chebyshev polynomials T_j
// beyond the exact degree are drawn with the variance j/2 that they have in such graphs.
// withEdges draws the outermost values too, for probes that stopped too early to resolve any.
func (l smoothLaw) sample(exactDegree int, withEdges bool, random *rand.Rand, out []float64) {
	var amplitudes [200]float64
	for j := exactDegree + 1; j < len(amplitudes); j++ {
		amplitudes[j] = random.NormFloat64() * math.Sqrt(2/float64(j)) / math.Pi
		if withEdges && j%2 == 0 {
			// These means put a quarter of an eigenvalue more at each edge.
			amplitudes[j] += 1 / (math.Pi * float64(j))
		}
	}
	quantiles(l.pieces, len(out), out)
	var bottom, top end
	if withEdges {
		bottom, top = l.drawEdges(out, random)
	}
	// Each pass of Clenshaw's sum of amplitudes[j]·sin jθ, the change in the count of eigenvalues above a value,
	// waits for the last. So a few values take their passes together.
	var terms [16]struct {
		cos, squaredSin, sum, last float64
		degrees                    int
	}
	previous := out[0]
	for first := 0; first < len(out); first += len(terms) {
		some := terms[:min(len(terms), len(out)-first)]
		for k := range some {
			t := &some[k]
			t.cos = (out[first+k] - l.centre) / l.radius
			t.squaredSin, t.sum, t.last = max(0, 1-t.cos*t.cos), 0, 0
			// Near an edge the eigenvalues are too sparse to carry the higher degrees.
			t.degrees = int(2 * float64(len(out)) * t.squaredSin)
		}
		for j := len(amplitudes) - 1; j > 0; j-- {
			for k := range some {
				if t := &some[k]; j < t.degrees {
					t.sum, t.last = amplitudes[j]-t.last+2*t.cos*t.sum, t.sum
				}
			}
		}
		for k, t := range some {
			i, move := first+k, t.sum*math.Sqrt(t.squaredSin)
			if t.degrees > len(amplitudes) {
				// The highest degrees differ between near neighbours, so only their total variance matters.
				move += random.NormFloat64() * math.Sqrt(math.Log(float64(t.degrees)/float64(len(amplitudes)))) / math.Pi
			}
			spacing := (out[min(i+1, len(out)-1)] - previous) / 2
			previous, out[i] = out[i], out[i]+move*spacing
		}
	}
	slices.Sort(out)
	writeEnds(out, bottom, top)
}
