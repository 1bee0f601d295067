package study

import (
	"specgrid/sim"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/kind/power"
)

func init() { sim.Register(cohort.Kind, power.Kind) }
