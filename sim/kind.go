package sim

import (
	"context"
	"slices"

	"specgrid/sim/design"
	"specgrid/sim/table"
)

// Kind is a kind of study: its keys, the series that it needs, and the tables that it makes of their results.
type Kind struct {
	design.Kind
	// Plan adds a series for each of the study's cells, in order, with Plan.AddCell.
	Plan func(p *Plan) (Tabulator, error)
}

// Tabulator adds the sheets, listings and figures of whatever is stored. It adds each of its sheets even if nothing is.
type Tabulator func(ctx context.Context, t *table.Tables, r Results) error

var kinds []*Kind

// Register makes kinds available to studies. Call it from an init function.
func Register(k ...*Kind) { kinds = append(kinds, k...) }

// Kinds returns the registered kinds, for the parser.
func Kinds() (all design.Kinds) {
	for _, k := range kinds {
		all = append(all, &k.Kind)
	}
	return all
}

// KindNamed returns nil for an unknown name.
func KindNamed(name string) *Kind {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i]
	}
	return nil
}
