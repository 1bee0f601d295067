// Package kind registers every kind of study. A program that reads or plans studies imports it for that effect.
package kind

import (
	"specgrid/sim"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/kind/density"
	"specgrid/sim/kind/estimation"
	"specgrid/sim/kind/networks"
	"specgrid/sim/kind/power"
	"specgrid/sim/kind/selection"
	"specgrid/sim/kind/spectra"
	"specgrid/sim/kind/statistics"
)

func init() {
	sim.Register(
		density.Kind,
		estimation.Kind,
		selection.Kind,
		networks.Kind,
		statistics.Kind,
		cohort.Kind,
		power.Kind,
		spectra.Kind,
		spectra.DistanceKind,
		spectra.DimensionKind,
	)
}
