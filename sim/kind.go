package sim

import (
	"context"

	"specgrid/sim/study"
	"specgrid/sim/table"
)

// Kind is a kind of study: its keys, the series that it needs, and the tables that it makes of their results.
type Kind struct {
	study.Kind
	// Plan adds a series for each of the study's cells, in order, with Plan.AddCell.
	Plan func(p *Plan) (Tabulator, error)
}

// Tabulator adds the sheets, listings and figures of whatever is stored. It adds each of its sheets even if nothing is.
type Tabulator func(ctx context.Context, t *table.Tables, r Results) error

var kinds = map[string]*Kind{}

// Register makes kinds available to studies. Call it from an init function.
func Register(all ...*Kind) {
	for _, k := range all {
		kinds[k.Name] = k
		study.Register(&k.Kind)
	}
}
