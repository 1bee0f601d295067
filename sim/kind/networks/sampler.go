package networks

import (
	"math"

	"specgrid/sim/fit"
	"specgrid/sim/model"
	"specgrid/spectral/graph"
)

// sampler draws a candidate's graphs at one point, all with the network's number of vertices.
type sampler struct {
	model.Sampler
	values model.Values
	// vertices counts those that the model draws, before any are dropped.
	vertices int
}

// matched returns the value of the matched parameter, or 0.
func (f *fitting) matched(s sampler) float64 {
	if f.Matched == "" {
		return 0
	}
	return s.values[f.Matched][0]
}

// samplerOf returns the model's own sampler, for graphs of so many vertices and, if it is matched, about so many edges.
func (f *fitting) samplerOf(p fit.Point, vertices int, edges float64) (s sampler, err error) {
	s = sampler{values: fit.ValuesAt(f.Candidate, p), vertices: vertices}
	if f.Matched != "" {
		err = f.model.Match(vertices, s.values, f.Matched, edges)
	}
	switch {
	case err != nil:
	case f.model.Built != nil:
		s.Sampler = f.model.Built.New(f.network, s.values)
	default:
		s.Sampler, err = f.task.Model(f.model).New(vertices, s.values)
	}
	return s, err
}

// samplerAt returns a sampler whose graphs are like the network in showing isolated vertices or not. If they must
// not, it finds by bisection how many vertices leave as many as the network has, from so many pilot graphs a step.
// A model that cannot grow so far keeps its isolated vertices.
func (f *fitting) samplerAt(p fit.Point, edges float64, pilots int, stream *model.Stream, g *graph.Graph) (sampler, error) {
	const mostGrowth = 16
	plain, err := f.samplerOf(p, f.n, edges)
	if err != nil || !f.DropIsolated {
		return plain, err
	}
	best, least, start := plain, math.Inf(1), *stream
	for low, high, vertices := f.joined, 0, f.joined; vertices <= mostGrowth*f.n; {
		s, err := f.samplerOf(p, vertices, edges)
		if err != nil {
			return plain, nil //nolint:nilerr // The parameters admit no other size.
		}
		lacking := float64(f.joined)
		*stream = start
		for range pilots {
			if err := s.Sample(stream, g); err != nil {
				return s, err
			}
			g.DropIsolated()
			lacking -= float64(g.N) / float64(pilots)
		}
		if math.Abs(lacking) < least {
			best, least = s, math.Abs(lacking)
		}
		if lacking > 0 {
			low = vertices
		} else {
			high = vertices
		}
		switch {
		case least < 0.3 || high > 0 && high-low <= 1+f.n/2000:
			best.Sampler = withoutIsolated{best.Sampler, plain.Sampler, f.joined, f.n}
			return best, nil
		case high == 0:
			vertices += max(vertices-f.joined, int(math.Ceil(2*lacking)))
		default:
			vertices = (low + high) / 2
		}
	}
	return plain, nil
}

// withoutIsolated draws until so many vertices are joined, or in a large graph a few less. It keeps those, and fills
// up to n with isolated ones. If it cannot find such a graph, it gives a plain one of n vertices.
type withoutIsolated struct {
	larger, plain model.Sampler
	joined, n     int
}

func (s withoutIsolated) Sample(stream *model.Stream, g *graph.Graph) error {
	const attempts = 1000
	for range attempts {
		if err := s.larger.Sample(stream, g); err != nil {
			return err
		}
		if g.DropIsolated(); g.N <= s.joined && g.N >= s.joined-s.n/2000 {
			g.N = s.n
			return nil
		}
	}
	return s.plain.Sample(stream, g)
}
