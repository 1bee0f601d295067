package participants

import (
	"fmt"
	"strconv"

	"specgrid/sim/design"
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

func matchRegions(cells []design.Cell) (*Regions, error) {
	r := &Regions{Orders: make([][]int32, 1), OrderOf: make([]int, len(cells))}
	for v := range cells[0].N {
		r.Names, r.Orders[0] = append(r.Names, strconv.Itoa(v+1)), append(r.Orders[0], int32(v))
	}
	for _, c := range cells {
		if c.N != cells[0].N {
			return nil, fmt.Errorf("regions need vertices that correspond, but %s has %d and %s has %d", cells[0].Network.Name, cells[0].N, c.Network.Name, c.N)
		}
	}
	return r, nil
}
