package lanczos

import (
	"cmp"
	"math"
	"slices"
)

// sighting is a node that looks like an eigenvalue of high multiplicity.
type sighting struct {
	x float64
	// uncertainty is how far from x the eigenvalue may lie, and reach how far the same sighting in another rule.
	uncertainty, reach float64
}

// findAtoms returns the repeated eigenvalues that most rules see.
// Such an eigenvalue pins a node, which then outweighs its neighbours.
func findAtoms(rules []rule) []sighting {
	var sightings []sighting
	for _, r := range rules {
		for i := range r {
			if s, ok := r.sight(i); ok {
				sightings = append(sightings, s)
			}
		}
	}
	slices.SortFunc(sightings, func(a, b sighting) int { return cmp.Compare(a.x, b.x) })
	var atoms []sighting
	for len(sightings) > 0 {
		count := 1
		for count < len(sightings) && sightings[count].x-sightings[0].x <= min(sightings[0].reach, sightings[count].reach) {
			count++
		}
		if 2*count > len(rules) {
			atoms = append(atoms, sightings[count/2])
		}
		sightings = sightings[count:]
	}
	return atoms
}

// background estimates the weight that node i would have without an atom.
func (r rule) background(i int) float64 {
	switch {
	case r.converged(i):
		return 0
	case i == 0 || i == len(r)-1:
		return r[i].weight
	}
	// The geometric mean is little raised by a neighbour that is an atom too.
	return min(r[i].weight, math.Sqrt(r[i-1].weight*r[i+1].weight))
}

func (r rule) sight(i int) (sighting, bool) {
	n, background := r[i], r.background(i)
	below, above := r.gaps(i)
	gap := min(below, above)
	uncertainty := min(n.residual, gap*min(0.5, 2*background/n.weight))
	if background == 0 {
		uncertainty = n.residual * n.residual / gap * 4
	}
	return sighting{n.x, uncertainty + sameValue*(1+math.Abs(n.x)), gap / 2}, n.weight > 3+2*background
}

// takeAtom moves the weight of an atom out of the rules and into a point.
func takeAtom(rules []rule, s sighting) piece {
	// The atoms of twins, leaves and cliques are whole numbers.
	if whole := math.Round(s.x); math.Abs(whole-s.x) <= s.uncertainty {
		s.x = whole + 0
	}
	atom := piece{from: s.x, to: s.x}
	for _, r := range rules {
		nearest := 0
		for i, n := range r {
			if math.Abs(n.x-s.x) < math.Abs(r[nearest].x-s.x) {
				nearest = i
			}
		}
		if math.Abs(r[nearest].x-s.x) <= s.reach {
			background := r.background(nearest)
			atom.weight += r[nearest].weight - background
			r[nearest].weight = background
		}
	}
	return atom
}
