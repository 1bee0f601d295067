package participants

import (
	"fmt"
	"strings"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/subjects"
)

// Regions says which vertices of the networks correspond.
type Regions struct {
	// Names are those in the files, or the vertices' numbers from 1.
	Names []string `json:"names"`
	// Orders holds each distinct list of the regions of a network's vertices, and OrderOf the place of each cell's.
	Orders  [][]int32 `json:"orders"`
	OrderOf []int     `json:"order_of"`
}

// Of returns, for each vertex of a cell's network, its place in Names. A region that the network lacks has no edges in it.
func (r *Regions) Of(cell int) []int32 { return r.Orders[r.OrderOf[cell]] }

// matchRegions matches vertices by their names, or by their places if no network names them.
func (in *Input) matchRegions(cells []design.Cell) (*Regions, error) {
	lists := in.vertices.of(cells)
	if err := checkCorrespondence(lists); err != nil {
		return nil, fmt.Errorf("a test of regions needs vertices that correspond, but %w", err)
	}
	names := allNames(lists)
	for _, l := range lists {
		// An edge list cannot show a vertex without an edge, so it may lack a few.
		const mostUnlisted = 0.1
		absent := len(names) - len(l.names)
		if in.missingRegions == isolateRegions || absent == 0 || !l.holdsIsolated && float64(absent) <= mostUnlisted*float64(len(names)) {
			continue
		}
		return nil, option.Errorf("a test of regions needs vertices that correspond, but %s lacks %s; use %s if they only have no edges there",
			l.first, subjects.Some(l.absent(names)), option.Named("missing-regions", isolateRegions))
	}
	r, placeOf, orderOf := &Regions{}, map[string]int32{}, map[*vertexList]int{}
	for place, name := range names {
		r.Names, placeOf[name] = append(r.Names, strings.ToValidUTF8(name, "\uFFFD")), int32(place)
	}
	for _, l := range lists {
		order := make([]int32, len(l.names))
		for v, name := range l.names {
			order[v] = placeOf[name]
		}
		orderOf[l], r.Orders = len(r.Orders), append(r.Orders, order)
	}
	for _, c := range cells {
		r.OrderOf = append(r.OrderOf, orderOf[in.vertices.byNetwork[c.Network]])
	}
	return r, nil
}
